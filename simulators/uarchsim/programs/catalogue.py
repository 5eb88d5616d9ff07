"""The built-in programs. A new one is a C file in this folder and a row here."""

from dataclasses import dataclass
from pathlib import Path

SMALL_INPUT = "-DSMALL_INPUT"  # the flag that makes a program about a twentieth as long


@dataclass(frozen=True)
class Program:
    """A C program that makes its own input, and exits with 1 if its result fails its own check."""

    name: str
    area: str
    description: str

    @property
    def source(self) -> Path:
        return Path(__file__).with_name(f"{self.name}.c")


PROGRAMS: dict[str, Program] = {
    program.name: program
    for program in (
        Program("bitcount", "automotive", "Counts set bits five ways, through function pointers"),
        Program("corners", "automotive", "Smooths a camera frame and finds its Harris corners"),
        Program("engine", "automotive", "Runs 256 generated control loops in periodic tasks"),
        Program("photo", "consumer", "Encodes and decodes a picture with cosine transforms"),
        Program("raytrace", "consumer", "Renders spheres with shadows and reflections"),
        Program("rotate", "consumer", "Turns a large picture in four orders of access"),
        Program("dijkstra", "network", "Finds shortest routes with a binary heap"),
        Program("firewall", "network", "Filters packets through 1,024 compiled rules"),
        Program("routing", "network", "Matches longest prefixes in a trie and a hash table"),
        Program("spelling", "office", "Builds and sorts a dictionary, and corrects typos"),
        Program("spreadsheet", "office", "Recalculates trees of formulas by deep recursion"),
        Program("textsearch", "office", "Finds phrases with three string searches"),
        Program("aes", "security", "Encrypts and decrypts with AES-128 in two modes"),
        Program("primes", "security", "Finds a 256-bit prime and exchanges a key"),
        Program("sha", "security", "Hashes with unrolled SHA-1, SHA-256 and SHA-512"),
        Program("adpcm", "telecom", "Filters, encodes and decodes speech"),
        Program("fft", "telecom", "Removes noise with Fourier transforms"),
        Program("viterbi", "telecom", "Decodes a convolutional code from a noisy channel"),
        Program("compress", "spec-like", "Compresses text with LZ77 and arithmetic coding"),
        Program("connect4", "spec-like", "Searches a game tree with alpha-beta"),
        Program("dense", "spec-like", "Fits least squares by a Cholesky factorization"),
        Program("interpreter", "spec-like", "Runs five scripts on a bytecode stack machine"),
        Program("lists", "spec-like", "Chases pointers through scattered linked lists"),
        Program("sparse", "spec-like", "Solves a sparse system by conjugate gradients"),
    )
}

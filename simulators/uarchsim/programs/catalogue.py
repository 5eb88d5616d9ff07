"""The built-in programs. A new one is a C file in this folder and a row here."""

from dataclasses import dataclass
from pathlib import Path

SMALL_INPUT = "-DSMALL_INPUT"  # the flag that makes a program about a twentieth as long


@dataclass(frozen=True)
class BuiltInProgram:
    """A C program that makes its own input, and exits with 1 if its result fails its own check."""

    name: str
    area: str
    description: str

    @property
    def source(self) -> Path:
        return Path(__file__).with_name(f"{self.name}.c")


PROGRAMS: dict[str, BuiltInProgram] = {
    program.name: program
    for program in (
        BuiltInProgram("bitcount", "automotive", "Counts set bits five ways, through function pointers"),
        BuiltInProgram("corners", "automotive", "Smooths a camera frame and finds its Harris corners"),
        BuiltInProgram("engine", "automotive", "Runs 256 generated control loops in periodic tasks"),
        BuiltInProgram("photo", "consumer", "Encodes and decodes a picture with cosine transforms"),
        BuiltInProgram("raytrace", "consumer", "Renders spheres with shadows and reflections"),
        BuiltInProgram("rotate", "consumer", "Turns a large picture in four orders of access"),
        BuiltInProgram("dijkstra", "network", "Finds shortest routes with a binary heap"),
        BuiltInProgram("firewall", "network", "Filters packets through 1,024 compiled rules"),
        BuiltInProgram("routing", "network", "Matches longest prefixes in a trie and a hash table"),
        BuiltInProgram("spelling", "office", "Builds and sorts a dictionary, and corrects typos"),
        BuiltInProgram("spreadsheet", "office", "Recalculates trees of formulas by deep recursion"),
        BuiltInProgram("textsearch", "office", "Finds phrases with three string searches"),
        BuiltInProgram("aes", "security", "Encrypts and decrypts with AES-128 in two modes"),
        BuiltInProgram("primes", "security", "Finds a 256-bit prime and exchanges a key"),
        BuiltInProgram("sha", "security", "Hashes with unrolled SHA-1, SHA-256 and SHA-512"),
        BuiltInProgram("adpcm", "telecom", "Filters, encodes and decodes speech"),
        BuiltInProgram("fft", "telecom", "Removes noise with Fourier transforms"),
        BuiltInProgram("viterbi", "telecom", "Decodes a convolutional code from a noisy channel"),
        BuiltInProgram("compress", "spec-like", "Compresses text with LZ77 and arithmetic coding"),
        BuiltInProgram("connect4", "spec-like", "Searches a game tree with alpha-beta"),
        BuiltInProgram("dense", "spec-like", "Fits least squares by a Cholesky factorization"),
        BuiltInProgram("interpreter", "spec-like", "Runs five scripts on a bytecode stack machine"),
        BuiltInProgram("lists", "spec-like", "Chases pointers through scattered linked lists"),
        BuiltInProgram("sparse", "spec-like", "Solves a sparse system by conjugate gradients"),
    )
}

import pytest

from uarchsim.toolchain.clang import compile_program

HEADERS = (
    "assert errno fcntl signal stdio stdlib string time unistd sys/mman sys/random sys/resource sys/stat "
    "sys/syscall sys/time sys/times sys/utsname dirent poll sched sys/select sys/sysinfo"
)


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compile the body of a C `main(count, arguments)`."""

    def build_c(body):
        source = tmp_path_factory.mktemp("c") / "example.c"
        includes = "".join(f"#include <{header}.h>\n" for header in HEADERS.split())
        source.write_text(
            f"#define _GNU_SOURCE\n{includes}int main(int count, char **arguments) {{\n{body}\nreturn 0;\n}}\n"
        )
        return compile_program([source], source.with_suffix(""), ["-O1", "-fno-builtin"])

    return build_c


@pytest.fixture(scope="session")
def assemble(tmp_path_factory):
    """Assemble a `main` that is followed by an exit. Only instructions written as `c.*` are compressed."""

    def assemble_main(lines):
        source = tmp_path_factory.mktemp("assembly") / "example.s"
        lines = [f".option push\n.option rvc\n{line}\n.option pop" if line.startswith("c.") else line for line in lines]
        source.write_text("\n".join([".globl main", "main:", *lines, "li a7, 93", "ecall", ""]))
        return compile_program([source], source.with_suffix(""), ["-mno-relax"])

    return assemble_main

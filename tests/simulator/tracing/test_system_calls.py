"""The C programs assert what they expect of each call; a failed assertion raises SimulationError."""

import pytest

from uarchsim.errors import SimulationError
from uarchsim.tracing import system_calls
from uarchsim.tracing.emulator import Invocation, run


@pytest.fixture
def execute(build):
    return lambda body, **inputs: run(Invocation(build(body), **inputs), lambda chunk: None)


def test_arguments_streams_and_exit_status(execute):
    body = """
        extern char **environ;
        char *line = 0;
        size_t size;
        assert(!environ[0] && !arguments[count] && !isatty(1));
        for (int i = 0; i < count; i++) printf("[%s]", arguments[i]);
        while (getline(&line, &size, stdin) > 0) fprintf(stderr, "<%s", line);
        return -2;
    """
    outcome = execute(body, arguments=("a b", "", "é"), standard_input=b"one\ntwo")
    assert outcome.standard_output.decode() == "[program][a b][][é]"
    assert (outcome.standard_error, outcome.exit_status) == (b"<one\n<two", 254)


def test_reading_a_given_file(execute, tmp_path):
    (tmp_path / "host").write_text("0123456789")
    body = """
        char text[16] = "";
        struct stat status;
        int file = open("./data/../data/in", O_RDONLY), copy = dup(file);
        assert(file == 3 && !stat("data/in", &status) && status.st_size == 10 && S_ISREG(status.st_mode));
        assert(!fstat(copy, &status) && status.st_size == 10 && !access("data/in", R_OK));
        assert(lseek(file, -3, SEEK_END) == 7 && read(copy, text, 9) == 3 && read(file, text, 9) == 0);
        assert(pread(file, text + 3, 2, 1) == 2 && lseek(file, 0, SEEK_CUR) == 10);
        assert(lseek(file, -11, SEEK_CUR) == -1 && errno == EINVAL);
        assert(write(file, text, 1) == -1 && errno == EBADF);
        assert(pread(file, (void *)8, 1, 0) == -1 && errno == EFAULT);
        printf("%s %s", text, (char *)mmap(0, 4096, PROT_READ, MAP_PRIVATE, file, 0));
        assert(!close(file) && close(file) == -1 && errno == EBADF);
    """
    assert execute(body, files={"data/in": tmp_path / "host"}).standard_output == b"78912 0123456789"


def test_written_files_can_be_read_back(execute):
    body = """
        char text[16] = "";
        FILE *file = fopen("a", "w");
        fputs("stale and long", file), fclose(file);
        file = fopen("a", "w"), fputs("ab", file), fclose(file);
        file = fopen("a", "a"), fputs("cd", file), fclose(file);
        assert(!fopen("a", "wx") && errno == EEXIST);
        assert(!rename("a", "b") && !fopen("a", "r"));
        int raw = open("b", O_RDWR);
        assert(!ftruncate(raw, 3) && pwrite(raw, "z", 1, 4) == 1 && !remove("b") && access("b", F_OK));
        dup2(1, 2);
        write(2, text, read(raw, text, sizeof text));
        file = tmpfile(), fputs("!", file), rewind(file), putchar(getc(file)), fflush(stdout);
        freopen("/dev/null", "w", stdout), puts("lost");
    """
    assert execute(body).standard_output == b"abc\0z!"


def test_the_host_is_neither_read_nor_changed(execute, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given, other = tmp_path / "given", tmp_path / "other"
    given.write_text("given")
    other.write_text("other")
    body = """
        assert(!fopen("other", "r") && errno == ENOENT && !fopen(arguments[1], "r") && remove(arguments[1]));
        char *names[] = {"given", "other", "new", arguments[1]};
        for (int i = 0; i < 4; i++) assert(write(creat(names[i], 0644), "changed", 7) == 7);
        assert(!rename("new", "renamed") && !remove("given"));
    """
    assert execute(body, arguments=(str(other),), files={"given": given}).exit_status == 0
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "given": "given",
        "other": "other",
    }


def test_memory_is_zeroed_reused_and_limited(execute):
    body = """
        #define MAP(size) (char *)mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
        char *start = (char *)syscall(SYS_brk, 0);
        assert(syscall(SYS_brk, start + 9000) == (long)start + 9000);
        start[8999] = 1;
        syscall(SYS_brk, start), syscall(SYS_brk, start + 9000);
        assert(!start[8999] && syscall(SYS_brk, 1L << 40) == (long)start + 9000);

        char *a = MAP(3 * 4096), *b = MAP(1);
        a[0] = a[4096] = a[8192] = b[0] = 1;
        assert(!munmap(a + 4096, 4096) && MAP(8192) < b && MAP(4096) == a + 4096);
        assert(a[0] && !a[4096] && a[8192] && b[0]);
        assert(MAP(1L << 30) == MAP_FAILED && errno == ENOMEM && !malloc(1L << 31));
        for (int i = 0; i < 300; i++) assert((a = malloc(4 << 20))), free(a);
        a = strcpy(malloc(1 << 17), "kept");
        printf("%s", (char *)realloc(a, 1 << 20));
    """
    assert execute(body).standard_output == b"kept"


def test_time_follows_instructions_and_randomness_repeats(build):
    invocation = Invocation(
        build("""
            struct timespec before, after;
            struct timeval day;
            struct rusage usage;
            struct utsname system;
            long random[2];
            clock_gettime(CLOCK_MONOTONIC, &before);
            __asm__ volatile("li t0, 500000; 1: addi t0, t0, -1; bnez t0, 1b" ::: "t0");
            clock_gettime(CLOCK_MONOTONIC, &after);
            assert((after.tv_nsec - before.tv_nsec) / 1000 == 1000 && clock() / 100 == 10);
            assert(!getrusage(RUSAGE_SELF, &usage) && usage.ru_utime.tv_usec / 100 == 10);
            sleep(60), gettimeofday(&day, 0), uname(&system);
            assert(times(0) == 6000 && time(0) == day.tv_sec);
            getrandom(random, 8, 0), getrandom(random + 1, 8, 0);
            assert(random[0] != random[1]);
            printf("%s %s%lx", system.machine, ctime(&day.tv_sec), random[0]);
        """)
    )
    first, second = (run(invocation, lambda chunk: None) for _ in range(2))
    assert first == second
    assert first.standard_output.startswith(b"riscv64 Mon Jan  1 00:01:00 2024\n")


def test_the_machine_has_one_core_and_memory_to_spare(execute):
    """With less than four times an array's size, glibc's qsort changes to an unstable sort."""
    execute("""
        cpu_set_t cores;
        struct rlimit limit = {100, 200}, read_back;
        assert(sysconf(_SC_PHYS_PAGES) == 1 << 20 && sysconf(_SC_AVPHYS_PAGES) == 1 << 18);
        assert(!sched_getaffinity(0, sizeof cores, &cores) && CPU_COUNT(&cores) == 1 && sched_getcpu() == 0);
        assert(!sched_setaffinity(0, sizeof cores, &cores));
        CPU_ZERO(&cores); CPU_SET(3, &cores);
        assert(sched_setaffinity(0, sizeof cores, &cores) == -1 && errno == EINVAL);
        assert(!setrlimit(RLIMIT_CORE, &limit) && !getrlimit(RLIMIT_CORE, &read_back) && read_back.rlim_max == 200);
    """)


def test_signal_settings_timers_and_waiting(execute):
    execute("""
        sigset_t set, old;
        fd_set output = {0};
        struct pollfd files[] = {{0, POLLIN}, {1, POLLIN}, {9, POLLIN}};
        time_t start = time(0);
        assert(signal(SIGUSR1, SIG_IGN) == SIG_DFL && !raise(SIGUSR1) && signal(SIGUSR1, SIG_DFL) == SIG_IGN);
        sigemptyset(&set), sigaddset(&set, SIGUSR2), sigprocmask(SIG_BLOCK, &set, 0), raise(SIGUSR2);
        assert(!sigprocmask(SIG_BLOCK, 0, &old) && sigismember(&old, SIGUSR2) && !sigismember(&old, SIGINT));
        assert(alarm(10) == 0 && !poll(0, 0, 3000) && alarm(0) == 7);
        assert(!select(0, 0, 0, 0, &(struct timeval){20}) && time(0) == start + 23 && clock() < CLOCKS_PER_SEC);
        assert(poll(files, 3, -1) == 2 && files[0].revents == POLLIN && files[2].revents == POLLNVAL);
        FD_SET(1, &output);
        assert(select(2, 0, &output, 0, 0) == 1 && FD_ISSET(1, &output));
    """)


@pytest.mark.parametrize("wait", ["sleep(2);", "for (volatile long i = 0; ; i++);"])
def test_a_timer_that_expires_is_never_passed_over(execute, wait):
    with pytest.raises(SimulationError, match="its timer's signal 14, but signal handlers are not supported"):
        execute(f"signal(SIGALRM, exit), ualarm(500, 0); {wait}")


def test_folders_and_file_settings(execute):
    body = """
        struct stat status;
        assert(!stat(".", &status) && S_ISDIR(status.st_mode) && !mkdir("out", 0755) && umask(077) == 022);
        int file = openat(open("out", O_RDONLY), "a", O_RDWR | O_CREAT, 0666);
        int unnamed = open("/tmp", O_TMPFILE | O_RDWR);
        assert(!stat("out/a", &status) && status.st_mode == (S_IFREG | 0600) && status.st_mtime == time(0));
        assert(write(unnamed, "x", 1) == 1 && !posix_fadvise(file, 0, 0, POSIX_FADV_SEQUENTIAL));
        write(file, "ab", 2), lseek(file, 0, SEEK_SET), fcntl(file, F_SETFL, O_APPEND), write(file, "c", 1);
        assert(lseek(file, 0, SEEK_END) == 3 && !fopen("out", "w") && errno == EISDIR);
        DIR *folder = opendir("out");
        for (struct dirent *entry; (entry = readdir(folder));) printf("%s ", entry->d_name);
        assert(remove("out") && errno == ENOTEMPTY && !remove("out/a") && !remove("out") && access("out", F_OK));
    """
    assert execute(body).standard_output == b". .. a "


def test_mappings_are_shared_moved_and_discarded(execute):
    execute("""
        char text[5] = "";
        int file = open("a", O_RDWR | O_CREAT, 0644);
        write(file, "abcd", 4);
        char *shared = mmap(0, 4, PROT_WRITE, MAP_SHARED, file, 0), *own = mmap(0, 4, PROT_WRITE, MAP_PRIVATE, file, 0);
        shared[0] = 'X', own[1] = 'Y', pwrite(file, "Z", 1, 2), shared[3] = 'W';
        assert(shared[2] == 'Z' && !munmap(shared, 4) && pread(file, text, 4, 0) == 4 && !strcmp(text, "XbZW"));
        char *pages = mmap(0, 8192, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        pages[0] = pages[4096] = 1;
        assert(mremap(pages, 8192, 1 << 20, 0) == MAP_FAILED);
        pages = mremap(pages, 8192, 1 << 20, MREMAP_MAYMOVE);
        assert(pages[0] && !pages[8192] && !madvise(pages, 4096, MADV_DONTNEED) && !pages[0] && pages[4096]);
    """)


@pytest.mark.parametrize("number", system_calls.NUMBERS.values(), ids=system_calls.NUMBERS)
def test_bad_arguments_fail_in_the_program_or_clearly(caller, number):
    try:
        outcome = run(Invocation(caller, (str(number),)), lambda chunk: None)
    except SimulationError as error:
        assert any(cause in str(error) for cause in ("signal", "another thread", "wrote more than"))
    else:
        assert outcome.exit_status == 0


@pytest.fixture(scope="module")
def caller(build):
    return build("""
        long number = atol(arguments[1]), values[] = {0, -1, 3, 1L << 62};
        creat("file", 0644);
        #define EACH(name) for (long *name = values; name < values + 4; name++)
        EACH(a) EACH(b) EACH(c) EACH(d) syscall(number, *a, *b, *c, *d, *c, *b);
    """)


def test_writes_are_bounded(execute):
    with pytest.raises(SimulationError, match="example: wrote more than 256 MiB"):
        execute('pwrite(creat("sparse", 0644), "x", 1, 1L << 40);')


def test_endless_system_calls_are_stopped(execute, monkeypatch):
    monkeypatch.setattr(system_calls, "CALL_LIMIT", 1000)
    with pytest.raises(SimulationError, match="more than 1,000 system calls"):
        execute("char key = 0; while (key != 'q') read(0, &key, 1);")


def test_unusable_input_is_named(execute, tmp_path):
    with pytest.raises(SimulationError, match="absent is not a file"):
        execute("", files={"in": tmp_path / "absent"})
    with (tmp_path / "huge").open("wb") as huge:
        huge.truncate(1 << 30)
    with pytest.raises(SimulationError, match="input is larger than 256 MiB"):
        execute("", files={"in": tmp_path / "huge"})

"""The `uarchlab` command, which is also `python -m uarchlab`."""

from uarchlab.support.exits import clean_exit


def main() -> None:
    with clean_exit():  # a library that fails to load is a crash too
        from uarchlab.cli.main import main as run_command

        run_command()


if __name__ == "__main__":
    main()

"""Takes the place of a staff's script: runs it, and notes whether it came to its own end."""


def run_watched(source: str, log: str, theirs: str) -> None:
    import linecache
    import os
    import sys
    import traceback

    def note(mark: str) -> None:
        with open(log, "a") as file:
            file.write(mark)

    names = globals()
    del names["run_watched"]
    linecache.cache[__file__] = (len(source), None, source.splitlines(True), __file__)
    note("(")
    try:
        exec(compile(source, __file__, "exec"), names)
    except SystemExit as stop:
        files = [os.path.basename(frame.filename) for frame in traceback.extract_tb(stop.__traceback__)]
        if not any(f"/{file}/" in theirs for file in files):
            note(")")
        raise
    except Exception as error:
        traceback.print_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
        note(")")
        sys.exit(1)
    note(")")


run_watched("@source", "@log", "@theirs")

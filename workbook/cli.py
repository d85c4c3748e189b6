"""The command line. Each command imports what it needs, since a student's bundle has only two."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from helpers import DataError

from .paths import KEYS


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="workbook", description="The book and labs of Modeling Users.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, purpose: str, labs: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(run=globals()[f"_{name}"], labs=None)
        if labs and not KEYS.is_dir():
            added.add_argument(
                "--labs", type=Path, metavar="DIR", help="your own labs, which take the place of public ones"
            )
        return added

    command("check", "show what the grader will see in a saved notebook").add_argument("notebook", type=Path)
    command("doctor", "see whether this computer can do the labs, and grade them", labs=False)
    if KEYS.is_dir():
        return parser

    command("runtime", "fetch and prepare the Python that runs in browsers and in the sandbox", labs=False)

    add = command("build", "build the book's site", labs=False).add_argument
    add("--out", type=Path, default=Path("_build/html"), help="default: %(default)s")
    add("--only", nargs="+", default=[], metavar="PAGE", help="build only pages with this in their name")

    add("--address", metavar="URL", help="where the site will be published; by default, from _config.yml")

    add = command("serve", "serve the built site on this computer", labs=False).add_argument
    add("site", type=Path, nargs="?", default=Path("_build/html"), help="default: %(default)s")
    add("--port", type=int, default=8000, help="default: %(default)s")

    add = command("pdf", "print the book and its labs as one PDF", labs=False).add_argument
    add("--out", type=Path, default=Path("_build/modeling-users.pdf"), help="default: %(default)s")
    add("--only", nargs="+", default=[], metavar="PAGE", help="print only pages with this in their name")

    add = command("slides", "write an editable deck for each chapter", labs=False).add_argument
    add("out", type=Path)
    add("--only", nargs="+", default=[], metavar="PAGE", help="only chapters with this in their name")
    add("--minutes", type=int, default=45, metavar="N", help="a lecture's length; default: %(default)s")

    release = command("release", "write the labs' bundles for students")
    release.add_argument("out", type=Path)
    release.add_argument("--lab", nargs="+", default=[], help="only these labs, by name or number")
    release.add_argument("--with-public", action="store_true", help="with --labs: add the other public labs")
    add = release.add_mutually_exclusive_group().add_argument
    add("--solutions", action="store_true", help="fill the solutions in")
    add("--browser", action="store_true", help="write a site on which the labs run in a browser")
    add("--nbgrader", action="store_true", help="write source notebooks for nbgrader")
    add("--gradescope", action="store_true", help="write an autograder zip for Gradescope")
    add("--roster", type=Path, help="give each of these students simulated people of their own")
    release.add_argument(
        "--results", type=Path, metavar="DIR", help="with --roster: the later --out of grade"
    )
    release.add_argument(
        "--reply-to", type=Path, metavar="ZIP", help="with --roster: an earlier download from Canvas"
    )
    release.add_argument("--seed", help="the secret, for all but plain bundles; by default, made and kept")

    grade = command("grade", "grade a folder of notebooks, or a Canvas or Moodle download")
    add = grade.add_argument
    add("lab", help="the lab's name or number")
    add("submissions", type=Path, help="a folder or a zip")
    add("--out", type=Path, required=True, metavar="DIR", help="where results go; run again to resume")
    add("--roster", type=Path, help="a class list, a Canvas gradebook or a Moodle grading worksheet")
    add("--markers", nargs="*", metavar="NAME", help="give each of these people a share of the marking")
    add("--regrade", nargs="*", metavar="STUDENT", help="grade these students again; with none, everyone")
    add("--seed", help="the secret behind the cases; by default, made on first use and kept in DIR")
    add("--jobs", type=int, metavar="N", help="notebooks at once; by default, one for each core")
    add("--gradescope", action="store_true", help="also write Gradescope's results.json")
    add = grade.add_mutually_exclusive_group().add_argument
    add("--sandbox", choices=["auto", "bubblewrap", "wasm"], help="auto takes bubblewrap where it works")
    add("--no-sandbox", action="store_true", help="run students' code as you, with your files and network")

    add = command("quiz", "print a paper quiz for each student, and the keys").add_argument
    add("lab", help="the lab's name or number")
    add("--roster", type=Path, required=True, help="a class list, as for grade")
    add("--out", type=Path, required=True, metavar="DIR", help="where they go; run again to add students")
    add("--seed", help="the secret behind the papers; by default, made on first use and kept in DIR")

    add = command("verify", "prove that labs grade as they should").add_argument
    add("lab", nargs="*")
    add(
        "--thorough",
        action="store_true",
        help="try 50 seeds, WebAssembly, and each small change to a solution",
    )
    return parser


def _check(options: argparse.Namespace) -> bool:
    from .running.saved import check

    return check(options.notebook, options.labs)


def _doctor(_: argparse.Namespace) -> bool:
    from .doctor import doctor

    return doctor()


def _runtime(_: argparse.Namespace) -> bool:
    from . import runtime

    print(f"Pyodide {runtime.VERSION} is ready, in {runtime.fetch()}")
    return True


def _build(options: argparse.Namespace) -> bool:
    from .site.build import build

    build(options.out, options.only, options.address)
    return True


def _serve(options: argparse.Namespace) -> bool:
    from .site.serving import serve

    serve(options.site, options.port)
    return True


def _pdf(options: argparse.Namespace) -> bool:
    from .site.build import build
    from .site.pdf import print_book

    build(site := Path("_build/html"), options.only)
    print_book(site, options.out, options.only)
    return True


def _name_public(names: list[str], own: Path | None) -> None:
    if own and (public := [name for name in names if not (own / name / "exercises.py").exists()]):
        print(f"Public, since {own} has none in their place: {', '.join(public)}")


def _slides(options: argparse.Namespace) -> bool:
    from .site.execution import CACHE
    from .site.slides.command import slides

    slides(options.out, options.only, options.minutes, Path("_build", CACHE))
    return True


def _release(options: argparse.Namespace) -> bool:
    from .grading.store import kept_seed
    from .labs import master, nbgrader, release

    every = master.mixed if options.with_public else master.all_labs
    labs = [master.find(name, options.labs) for name in options.lab] or every(options.labs)
    _name_public([lab.name for lab in labs], options.labs)
    if options.reply_to and not options.roster:
        raise DataError("--reply-to is for personal bundles. Give --roster too.")
    if options.roster:
        from .grading.issuing import issue

        print(issue(labs, options.out, options.roster, options.results, options.seed, options.reply_to))
        return True
    if options.browser:
        from .site.lite.building import build

        build(labs, {}, options.out, keep_others=bool(options.lab))
    elif options.nbgrader:
        nbgrader.release(labs, options.out, kept_seed(options.out, options.seed))
    elif options.gradescope:
        from .grading import autograder

        autograder.release(labs, options.out, kept_seed(options.out, options.seed))
    else:
        release.release(labs, options.out, options.solutions)
    print(f"Wrote {len(labs)} lab{'s' * (len(labs) > 1)} to {options.out}")
    return True


def _grade(options: argparse.Namespace) -> bool:
    from .grading.run import Job, grade
    from .labs.master import find

    settings = {name: getattr(options, name) for name in ("roster", "regrade", "seed", "jobs", "gradescope")}
    lab = find(options.lab, options.labs)
    _name_public([lab.name], options.labs)
    settings["markers"] = options.markers
    settings["sandbox"] = None if options.no_sandbox else options.sandbox or "auto"
    print(grade(Job(lab, options.submissions, options.out, **settings)))
    return True


def _quiz(options: argparse.Namespace) -> bool:
    from .grading.quiz_class import print_quiz
    from .labs.master import find

    print(print_quiz(find(options.lab, options.labs), options.roster, options.out, options.seed))
    return True


def _verify(options: argparse.Namespace) -> bool:
    from .labs import master, proofs, shipping, survivors, widths
    from .runtime import ready

    sound = True
    if options.thorough and not ready():
        print("The solutions are not tried in WebAssembly. For that, run `workbook runtime` first.")
    for lab in [master.find(name, options.labs) for name in options.lab] or master.all_labs(options.labs):
        faults = [*shipping.faults(lab), *(widths.faults(lab) if options.thorough and ready() else ())]
        with lab.among_its_files():
            faults += proofs.faults(lab, seeds=50 if options.thorough else 5)
            if options.thorough:
                tally, escaped = survivors.report(lab)
                print(tally)
                faults += escaped
            name, seconds = max(proofs.seconds_to_check(lab).items(), key=lambda pair: pair[1])
        print("\n\n".join(faults) or f"✓ {lab.name}. The slowest check, of {name}, takes {seconds:.2f} s.")
        sound &= not faults
    return sound


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Returns 0 for success, 1 for a check that failed, and 2 for bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # An old Windows console has no "✓".
    options = _parser().parse_args(arguments)
    try:
        return 0 if options.run(options) else 1
    except DataError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"Cannot use {error.filename or 'a file'}: {error.strerror}.", file=sys.stderr)
    except ModuleNotFoundError as error:
        cure = (
            "Run `python -m workbook doctor`."
            if KEYS.is_dir()
            else "Install the course with its [book] extra."
        )
        print(f"{error.name} is not installed. {cure}", file=sys.stderr)
    except KeyboardInterrupt:
        print("Stopped. Run the same command to go on.", file=sys.stderr)
        return 130
    return 2

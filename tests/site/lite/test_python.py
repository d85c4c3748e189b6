"""Labs and chapters in real Chromium, with Python, under a sub-path, and with no other host in reach."""

import io
import re
import zipfile
from pathlib import Path

import pytest
import toy_class
from browser_labs import Tab, as_file, complaints, finished, offline, printed, solved

from workbook import runtime
from workbook.grading.run import Job, grade
from workbook.labs import keys, master, release
from workbook.labs.files import zipped
from workbook.runtime import pins
from workbook.site import pages
from workbook.site.lite import building

pytestmark = pytest.mark.xdist_group("browser_python")
HANDED_OUT = Path(toy_class.__file__).parent / "workbook/handed_out"
OWN = master.find("2", toy_class.LABS)


@pytest.fixture
def visit(profile, host, tmp_path_factory):
    """Publish one lab or page, and give its address."""

    def published(one):
        lab = isinstance(one, master.Lab)
        labs, chapters = ([one], {}) if lab else ([], {one: finished(one)})
        building.build(labs, chapters, host[0] / "a/course", keep_others=True)
        return f"{host[1]}/a/course/{f'labs/{one.name}' if lab else one.in_browser}/index.html"

    yield published
    for page in profile.pages:
        page.close()


def test_a_solved_lab_gets_full_marks_here_and_from_the_grader(profile, visit, tmp_path, sandbox):
    lab = master.find("1")
    profile.route(wheel := re.compile("/numpy-"), lambda route: route.abort())
    tab = Tab(profile, visit(lab)).open(solved(lab))
    tab.page.get_by_text("Could not download numpy").wait_for()
    profile.unroute(wheel)
    tab.press("Try again")
    cells = tab.run_all()
    full = f"{(points := sum(one.points for one in lab.exercises)):g} of {points:g} points"
    assert not complaints(cells) and printed(cells[-1]).endswith(full) and not tab.notices
    assert tab.page.locator(".jp-RenderedImage img").count()

    # What was defined by a cell that is gone passes `check`, but must not pass here.
    name = next(one.name for one in lab.exercises if one.points)
    tab.page.evaluate(
        """(name) => [...jupyterapp.shell.currentWidget.model.cells].map((cell) => cell.sharedModel)
        .find((cell) => cell.source.includes(`def ${name}(`)).setSource("")""",
        name,
    )
    file, report = tab.hand_in()
    file.save_as(tmp_path / "in/ann.ipynb")
    grade(Job(lab, tmp_path / "in", tmp_path / "out"))
    (row,) = toy_class.read_csv(tmp_path / "out/grades.csv")
    assert f"{name}: not found" in report and f" {row['score']} of {points:g} points" in report
    assert 0 < float(row["score"]) < points


def test_a_chapter_runs_to_its_end_with_its_slider_and_game_and_survives_a_runaway_loop(profile, visit):
    tab = Tab(profile, visit(pages.matching(["choices/02"])[0]))
    game = tab.page.frame_locator("iframe.game")
    game.get_by_role("button", name="Comedy").press("Enter")
    game.locator(".pick").last.evaluate("(button) => { for (let n = 1; n < 40; n++) button.click() }")
    cells = tab.run_all()
    assert not complaints(cells) and cells[-1]["execution_count"]
    frame = tab.page.locator(".widget-html img").first
    before = frame.get_attribute("alt")
    tab.page.locator(".noUi-handle").first.press("ArrowRight")
    tab.page.wait_for_function("alt => document.querySelector('.widget-html img')?.alt != alt", arg=before)
    assert tab.run("len(bandits.read_trials('my_choices.csv'))") == "40"

    tab.run("while True: print('again')", wait=False)
    tab.page.get_by_text("This cell has shown too much").wait_for(state="attached")
    tab.type("typed_meanwhile = 1")
    tab.press("Stop")
    assert tab.run("print('np' in dir(), open('my_choices.csv').read(11))") == "False participant"
    tab.run("while True: pass", wait=False)
    assert "typed_meanwhile = 1" in tab.reload().text and "while True: pass" in tab.text


@pytest.mark.sweep
def test_a_recipe_reads_the_readers_file_and_its_panel_works(profile, visit):
    tab, sent = Tab(profile, visit(pages.matching(["recipes/notifications"])[0])), []
    tab.page.on("request", lambda request: request.method != "GET" and sent.append(request.url))
    tab.page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["é;2"], "my log.csv"));
        const drop = new DragEvent("drop", {dataTransfer, bubbles: true});
        document.querySelector(".cm-content").dispatchEvent(drop);
    }""")
    assert not complaints(tab.run_all())
    assert tab.run("print(open('my log.csv').read()); open('result.txt', 'w').write('made');") == "é;2"
    assert tab.downloaded("result.txt") == b"made" and not sent
    count = "(miner.rules['decision'] == 'rejected').sum().item()"
    before = int(tab.run(count))
    tab.run("miner.panel()")
    tab.page.get_by_role("button", name="Reject", exact=True).first.click()
    tab.page.get_by_role("button", name="✓ Rejected").nth(before).wait_for()
    assert int(tab.run(count)) == before + 1
    assert "works neither in the browser" in tab.run("input()")


@pytest.mark.sweep
def test_a_student_brings_their_own_people(profile, visit):
    people = keys.own_people(OWN, "secret", "ann")
    bundle = release.bundle(OWN, people=people)
    tab = Tab(profile, visit(OWN)).open(as_file("02_own.ipynb", bundle["02_own.ipynb"]))
    assert "my_data/wins.csv" in tab.notices and "my_data/wins.csv" in complaints(tab.run_all())[0]
    tab.open(as_file("02_own.zip", zipped(OWN.name, bundle)))
    tab.run_all()
    wins = str(people.tables["wins.csv"]["won"].sum())
    assert tab.run("print(wins.won.sum())") == wins
    assert "recorded" in tab.run(f"def win_count(): return {wins}\ncheck('win_count')")
    assert "1 recorded for marking" in tab.hand_in()[1]
    tab.page.goto(visit(OWN) + "?notebook=02_own.ipynb")
    tab.wait().run_all()
    assert tab.run("print(wins.won.sum())") == str(keys.practice(OWN).tables["wins.csv"]["won"].sum()) != wins


@pytest.mark.sweep
def test_released_notebooks_open_in_their_own_labs(profile, visit):
    visit(master.find("3"))
    tab = Tab(profile, visit(master.find("14")))
    tab.open(as_file("03_learning.ipynb", (HANDED_OUT / "03_learning.ipynb").read_bytes()))
    cells = tab.run_all()
    assert "labs/03_learning" in tab.page.url and not complaints(cells) and "✓ Seesaw" in printed(cells[-1])

    earlier = master.find("14", master.find("14").folder.parent / "earlier")
    old = next(HANDED_OUT.glob("14_results/graded/ann.*")).read_bytes()
    seed = (HANDED_OUT / "14_results/seed.txt").read_text().strip()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in {
            "14_capstone.ipynb": old,
            **keys.own_people(earlier, seed, "ann").files,
        }.items():
            archive.writestr(f"14_capstone/{name}", content)
    cells = tab.open(as_file("14_capstone.zip", buffer.getvalue())).run_all()
    assert not complaints(cells) and "habit_viewer" in printed(cells[-1])


@pytest.mark.sweep
def test_without_the_runtime_python_comes_from_its_makers(chromium, host, profile, monkeypatch, capsys):
    folder = runtime.ready()
    monkeypatch.setattr(runtime, "ready", lambda: None)
    building.build([toy_class.LAB], {}, host[0] / "cdn")
    assert "Pyodide's CDN" in capsys.readouterr().out and not list(host[0].glob("cdn/**/*.wasm"))
    extra = runtime.sources.at_hand()

    def mock(route):
        url, anyone = route.request.url, {"Access-Control-Allow-Origin": "*"}
        if url.startswith("https://pypi.org/"):
            name = pins.EXTRA_WHEELS[url.split("/")[4]]["file_name"]
            urls = [{"filename": name, "url": f"https://files.pythonhosted.org/{name}"}]
            return route.fulfill(json={"urls": urls}, headers=anyone)
        name = url.rpartition("/")[2]
        kind = "text/javascript" if name.endswith("js") else "application/wasm"
        file = folder / name if url.startswith(pins.CDN) else extra[name]
        return route.fulfill(path=file, content_type=kind, headers=anyone)

    with offline(chromium, host[1]) as context:
        context.route(re.compile(f"^({re.escape(pins.CDN)}|https://(pypi|files.pythonhosted).org/)"), mock)
        tab = Tab(context, f"{host[1]}/cdn/labs/01_toy/index.html")
        assert "not attempted" in printed(tab.run_all()[-1]) and not context.faults

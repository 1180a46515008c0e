"""The manual is true: its examples run as printed, it names every option and setting, and its links work."""

import argparse
import importlib
import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import camit_site
from camit_site.cli import COMMANDS, main
from tests import mocap_files
from vision.io.depth.folder import write_folder
from vision.io.tables.cells import write_table
from vision.io.video.writer import write_pictures
from vision.simulate import behaviour
from vision.simulate.concert.performance import Performance
from vision.simulate.conducting import paths as conducting
from vision.simulate.piano import pianist

ROOT = Path(__file__).parent.parent
# In CI, the packages are installed away from the manual and the tests.
INSTALLED = Path(camit_site.__file__).parent.parent
PACKAGES = ("camit_site", "frontend", "sessions", "students", "vision")
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
}
COMMAND_LINE = ROOT / "docs/command-line.md"
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


def blocks(text, *languages):
    return [code for language, code in FENCED.findall(text) if language in languages]


def prose(text):
    return FENCED.sub("", text)


def camit_lines(text):
    """The arguments of each `camit` command in the page's shell examples."""
    lines = re.findall(r"(?:^|/bin/)camit (.*)", "".join(blocks(text, "sh", "")), re.M)
    return [shlex.split(line, comments=True) for line in lines]


def module_of(command):
    return importlib.import_module(f"camit_site.commands.{command}")


def options_of(command):
    """Every option of the command, with those of its own subcommands."""
    module_of(command).add_arguments(parser := argparse.ArgumentParser())
    found, parsers = set(), [parser]
    while parsers:
        for action in parsers.pop()._actions:
            found.update(action.option_strings)
            if isinstance(action, argparse._SubParsersAction):
                parsers += action.choices.values()
    return found - {"-h"}


def write_labels(path, spans):
    write_table(Path(path), ["start_s", "end_s", "track", "label"], spans)


def write_series(path, table):
    write_table(Path(path), ["time_s", *table.names], np.column_stack([table.times_s, table.values]).tolist())


def simulate_the_examples_inputs():
    passages = [pianist.Passage(1.5, posture, posture) for posture in ("correct", "low_wrists")]
    write_folder(Path("monday"), (shot.frame for shot in pianist.perform(1, passages, fps=6)), 6)
    shutil.make_archive("tuesday", "zip", "monday")
    write_labels("monday/labels.csv", [(0, 1.5, "both", "correct"), (1.5, 3, "both", "low_wrists")])

    waltz = conducting.perform(1, [conducting.Passage(6, "3/4", 90)], conducting.Style())
    write_series("waltz.csv", waltz.table(depth=False))
    write_labels("waltz.labels.csv", [(waltz.bars[0].start_s, waltz.bars[-1].end_s, "bar", "3/4")])

    duo = Performance(seed=2, duration_s=8, fps=12.5, size=(360, 288))
    write_pictures(duo.pictures(), Path("duo.mp4"))
    markers = duo.markers_m(np.arange(-1, 8, 0.04))
    paths_mm = 1000 * np.array([markers["head_1"], markers["head_2"]])
    Path("duo.c3d").write_bytes(mocap_files.binary(["Anna:LFHD", "Ben:LFHD"], paths_mm, 25))

    sensors, truth = behaviour.series(behaviour.script("abc", rounds=3, seconds=5))
    write_series("sensors.csv", sensors)
    shrugs = [(span.start_s, span.end_s, "behaviour", "Shrug") for span in truth if span.label == "a"]
    write_labels("sensors.labels.csv", shrugs)


def test_the_command_line_examples_run_as_printed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulate_the_examples_inputs()
    for arguments in camit_lines(PAGES[COMMAND_LINE]):
        assert main(arguments) == 0, arguments

    def summary(folder):
        return json.loads(Path(folder, "summary.json").read_bytes())

    assert 25 < summary("results/tuesday")["score"] < 75
    assert summary("results/waltz")["metre"] == "3/4"
    assert summary("duo-mocap")["lag_s"] == pytest.approx(1, abs=0.08)
    assert "Shrug" in [each["name"] for each in summary("results/sensors")["behaviours"]]

    formats = PAGES[ROOT / "docs/formats.md"]
    for folder in ("tuesday", "waltz", "duo", "sensors"):
        header = Path("results", folder, "series.csv").read_text().partition("\n")[0]
        columns = re.sub("anna|ben", "NAME", header.replace("right_", "left_")).split(",")
        assert [column for column in columns if f"`{column}`" not in formats] == []


def test_the_python_examples_run_as_printed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples, names = blocks(PAGES[ROOT / "docs/python.md"], "python"), {}
    assert examples
    for number, code in enumerate(examples, 1):
        exec(compile(code, f"python.md, example {number}", "exec"), names)


def test_every_other_command_in_the_manual_parses(monkeypatch):
    lines = [line for path, text in PAGES.items() if path != COMMAND_LINE for line in camit_lines(text)]
    assert ["serve", "--demo"] in lines
    for arguments in lines:
        monkeypatch.setattr(module_of(arguments[0]), "run", lambda args: 0)
        assert main(arguments) == 0


def test_commands_in_sentences_have_the_options_that_they_are_given():
    mentions = re.findall(r"`camit ([a-z]+)([^`]*)`", "".join(map(prose, PAGES.values())))
    assert {command for command, _ in mentions} <= set(COMMANDS)
    for command, rest in set(mentions):
        assert set(re.findall(r"--[a-z-]+", rest)) <= options_of(command)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_option_is_documented(command):
    files = dict.fromkeys(["analyse", "train", "study"], "command-line") | {"agent": "camera"}
    page = PAGES[ROOT / f"docs/{files.get(command, 'operations')}.md"]
    assert f"camit {command}" in page
    assert options_of(command) - {"--help", *re.findall(r"--[a-z-]+", page)} == set()


def test_the_documented_options_exist():
    known = set().union(*map(options_of, COMMANDS), ["--version"])
    for page in ("command-line", "camera", "operations"):
        assert set(re.findall(r"`(--[a-z-]+)", PAGES[ROOT / f"docs/{page}.md"])) <= known


@pytest.fixture(scope="module")
def source():
    """The product's own text: code, templates, scripts and Docker files."""
    paths = [path for name in PACKAGES for path in (INSTALLED / name).rglob("*")]
    paths = [path for path in paths if path.suffix in (".py", ".html", ".js")] + [*ROOT.glob("docker/*")]
    return "".join(path.read_text(encoding="utf-8") for path in paths if path.name != ".env")


def test_the_documented_settings_are_those_that_are_read(source):
    read, documented = (
        set(re.findall(r"\bCAMIT_[A-Z0-9_]+", text)) for text in (source, PAGES[ROOT / "docs/operations.md"])
    )
    assert read == documented - {"CAMIT_CHROMIUM", "CAMIT_TEST_BUCKET"}


def test_the_code_and_the_manual_name_only_files_that_exist(source):
    assert [name for name in re.findall(r"docs/[\w-]+\.md", source) if ROOT / name not in PAGES] == []
    for path in re.findall(r"`(\w+/[\w/.-]*)`", "".join(map(prose, PAGES.values()))):
        top = path.partition("/")[0]
        if top in (*PACKAGES, "tests", "docker"):
            # A site's media are in a folder called students/ too.
            assert "/ID/" in path or ((INSTALLED if top in PACKAGES else ROOT) / path).exists(), path


def test_the_words_in_italics_are_those_of_the_pages(source):
    quoted = re.findall(r"(?<![*\w])\*([A-Z][^*]*)\*(?!\*)", "".join(map(prose, PAGES.values())))
    # Between tags, quotes or commas, so that "Edit" is not found in "Edit an exercise".
    labels = {words.strip(" …:") for words in re.split(r"""[<>{}"`,\n]""", source)}
    assert len(quoted) > 50
    assert {part for words in quoted for part in " ".join(words.split()).split(", ")} - labels == set()


def anchors(text):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(text), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_to_every_page():
    linked, broken = set(), []
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(text)):
            target = (page.parent / name).resolve() if name else page
            if page.name == "README.md":
                linked.add(target)
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
    assert set((ROOT / "docs").glob("*.md")) <= linked

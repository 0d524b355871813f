"""A comparison's medians, and its table in each format. No engine runs here."""

import base64
import re
import shutil
import subprocess
from html import unescape

import pytest

import saitan
from saitan.output import plots
from saitan.proving.result import Run

AWKWARD = r"[a_b] & 50% #1 $x^2$ {c} ~d \e|f <b> *g* `h` --i"


def run(seconds, seed=0, proved=True, label="mine"):
    return Run(
        *("p", "cpsat", "basic", seed),
        *(("optimal", 7, 7) if proved else ("unknown", None, 5)),
        seconds=seconds,
        timed_out=not proved and seconds >= 60,
        stopped="" if proved else "it stopped",
        horizons=(),
        cost=7 if proved else None,
        method=label,
        cpu_seconds=seconds / 2,
        deterministic_seconds=seconds / 4 if proved else None,
        total_conflicts=seconds * 100 if proved else None,
        checked_by="bfs",
    )


def comparison(*runs, seeds=None):
    return saitan.Comparison(runs, 60, {"saitan": "0"}, seeds or len(runs))


@pytest.mark.parametrize(
    ("proofs", "failures", "seeds", "median"),
    [
        ([1, 9, 3], [], 3, 3),
        ([1, 3], [], 2, 2),
        ([1, 9], [60], 3, 9),
        ([1, 9], [0.1], 3, 9),  # a quick crash is not a quick run
        ([1, 3, 9], [60], 4, 6),
        ([1, 9], [], 3, 9),  # nor is a seed that Ctrl-C left out
        ([1], [60], 2, None),
        ([1], [], 3, None),
    ],
)
def test_a_seed_without_a_proof_counts_as_the_slowest(proofs, failures, seeds, median):
    runs = [*(run(s, proved=False) for s in failures), *map(run, proofs)]
    (row,) = comparison(*runs, seeds=seeds).medians
    figures = row.seconds, row.cpu_seconds, row.deterministic_seconds, row.total_conflicts
    assert figures == ((median, median / 2, median / 4, median * 100) if median else (None,) * 4)
    assert (row.cost, row.proved, row.seeds) == (7, len(proofs), seeds)


def saved(tmp_path, ending, label=AWKWARD):
    path = tmp_path / f"table{ending}"
    comparison(run(60, proved=False, label=label), run(2, label="other"), seeds=1).save(path)
    return path.read_text("utf-8")


def test_a_label_stays_text_in_markdown(tmp_path):
    heading, _, row, *_ = saved(tmp_path, ".md").splitlines()
    cells = re.split(r"(?<!\\)\|", row)
    assert len(cells) == len(heading.split("|"))
    assert cells[2].strip() == r"\[a\_b\] \& 50% \#1 \$x^2\$ {c} \~d \\e\|f \<b\> \*g\* \`h\` --i"
    assert "\n- 1\\. try: cpsat" in saved(tmp_path, ".md", "1. try")


def test_a_label_stays_text_in_tex(tmp_path):
    assert (
        r"p & {[}a\_b{]} \& 50\% \#1 \$x\textasciicircum{}2\$ \{c\} \textasciitilde{}d "
        r"\textbackslash{}e\textbar{}f \textless{}b\textgreater{} {*}g{*} "
        r"\textasciigrave{}h\textasciigrave{} -{}-i & $\geq$ 5 & time-out & 0/1 &"
    ) in saved(tmp_path, ".tex")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex")
def test_the_tex_compiles_with_no_package(tmp_path):
    saved(tmp_path, ".tex")
    paper = r"\documentclass{article}\begin{document}\begin{table}\input{table}\end{table}"
    (tmp_path / "paper.tex").write_text(paper + r"\end{document}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "paper.pdf").read_bytes().startswith(b"%PDF")


def test_a_notebook_gets_the_table_and_the_plot_if_it_can_be_drawn(monkeypatch):
    found = comparison(run(2, label=AWKWARD))
    html = found._repr_html_()
    assert "<b>" not in html and AWKWARD in unescape(html)
    assert base64.b64decode(re.search('base64,(.*)"', html)[1]).startswith(b"\x89PNG")
    monkeypatch.setattr(plots, "_has_matplotlib", lambda: False)
    html = found._repr_html_()
    assert "<table>" in html and "<img" not in html and "[plot]" in html

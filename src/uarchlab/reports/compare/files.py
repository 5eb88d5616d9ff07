"""Write a comparison's Markdown, and its page, which needs no other file."""

from contextlib import ExitStack
from pathlib import Path

from uarchlab.localize.comparison.answer import Comparison
from uarchlab.reports.compare import content
from uarchlab.reports.compare.markdown import MARKDOWN_START, as_markdown
from uarchlab.reports.templates import check_page_name, check_report_name, page_templates
from uarchlab.reports.wording import change_headline, figure
from uarchlab.support.errors import InputError
from uarchlab.support.outputs import replacing_file


def write_comparison(answer: Comparison, markdown: Path | None, html: Path | None) -> None:
    """If either file is refused, neither is written."""
    texts = {}
    if markdown and html and markdown.resolve() == html.resolve():
        raise InputError(f"{html}: cannot hold both the Markdown and the page")
    if markdown:
        check_report_name(markdown, (".md", ".markdown"), MARKDOWN_START)
        texts[markdown] = as_markdown(answer)
    if html:
        check_page_name(html)
        texts[html] = _as_page(answer)
    with ExitStack() as drafts:
        for path, text in texts.items():
            drafts.enter_context(replacing_file(path)).write_text(text, encoding="utf-8", errors="backslashreplace")


def _as_page(answer: Comparison) -> str:
    template = page_templates(Path(__file__).parents[1]).get_template("compare/page.html")
    return template.render(answer=answer, content=content, figure=figure, headline=change_headline)

"""Great Expectations' Data Docs, made readable with no network.

Its pages fetch their styles and scripts from other hosts, and its index is filled by one of those scripts. Its own
templates cannot be overridden, so the pages get a local style sheet afterwards, and the index is written here.
"""

import html
import re
import shutil
from pathlib import Path

import jinja2
from great_expectations.data_context import AbstractDataContext

from uarchlab.support.outputs import replacing
from uarchlab.validation.checks import Summary

_HERE = Path(__file__).parent
_SHOWN_PER_CHECK = 20
# Scripts, style sheets, the icon, and a logo whose address carries an identifier.
_FETCHED = re.compile(r"<script\b.*?</script>|<style\b.*?</style>|<(link|img)\b[^>]*>", re.DOTALL)


def write_data_docs(context: AbstractDataContext, summaries: list[Summary], dataset: str, folder: Path) -> None:
    """`context` holds a validation result for each of `summaries`."""
    style = f"<style>{(_HERE / 'data_docs.css').read_text(encoding='utf-8')}</style>"
    with replacing(folder, "data docs") as draft:
        context.add_data_docs_site(
            "site",
            {  # type: ignore[typeddict-unknown-key]
                "class_name": "SiteBuilder",
                "show_how_to_buttons": False,
                "store_backend": {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(draft)},
                "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
            },
        )
        context.build_data_docs()
        shutil.rmtree(draft / "static")
        for page in draft.rglob("*.html"):
            text = _FETCHED.sub("", page.read_text(encoding="utf-8"))
            text = text.replace("Data asset: None", f"Data asset: {html.escape(dataset)}")
            page.write_text(text.replace("</head>", f"{style}</head>"), encoding="utf-8")
        sections = [
            (summary, page.relative_to(draft).as_posix())
            for summary in summaries
            for page in (draft / "validations" / summary.name).rglob("*.html")
        ]
        template = jinja2.Template((_HERE / "data_docs.html").read_text(encoding="utf-8"), autoescape=True)
        index = template.render(dataset=dataset, sections=sections, style=style, most=_SHOWN_PER_CHECK)
        (draft / "index.html").write_text(index, encoding="utf-8")

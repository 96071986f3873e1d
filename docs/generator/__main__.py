import argparse

from . import REFERENCE
from .index import quick_pages
from .support import support_page


def main() -> None:
    parser = argparse.ArgumentParser("python -m docs.generator", description="Write the reference.")
    parser.add_argument("--quick", action="store_true", help="leave out support.md, which is slow")
    options = parser.parse_args()
    pages = quick_pages()
    if not options.quick:
        pages["support"] = support_page()
    for name, text in pages.items():
        (REFERENCE / f"{name}.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()

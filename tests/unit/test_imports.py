from graphlib import TopologicalSorter

import pytest


def test_no_module_imports_itself_through_others():
    """import-linter orders the packages; this covers the modules within each."""
    grimp = pytest.importorskip("grimp", reason="needs the lint extra")
    graph = grimp.build_graph("xgpu", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)

"""The simulator against NVIDIA's hardware, bit for bit."""

import pytest
from hardware.probes import PROBES, run_on_gpu


@pytest.mark.parametrize("name", PROBES)
def test_the_simulator_agrees_with_this_gpu(name, chip, apart):
    probe = PROBES[name]()
    sm = int(chip.removeprefix("sm_"))
    if sm < probe.sm or (probe.is_specific and sm != probe.sm):
        pytest.skip(f"needs sm_{probe.sm}")
    measured = apart(run_on_gpu, name, chip)
    assert not "\n".join(probe.differences(probe.run(chip, "sim"), measured))

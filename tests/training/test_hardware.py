import pytest

torch = pytest.importorskip("torch")

from tieout.training.hardware import best_device, fastest_dtype, mixed_precision  # noqa: E402


@pytest.mark.parametrize(("is_native", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_a_cpu_multiplies_in_bfloat16_only_if_it_has_the_instructions(
    monkeypatch, is_native, dtype
):
    assert fastest_dtype(torch.device("cpu")) in (torch.bfloat16, torch.float32)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: is_native)
    with mixed_precision(torch.device("cpu")):
        assert (torch.eye(2) @ torch.eye(2)).dtype == dtype


def test_a_gpu_is_used_and_one_that_only_emulates_bfloat16_keeps_float32(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation
    )
    assert best_device().type == "cuda"
    assert fastest_dtype(best_device()) == torch.float32

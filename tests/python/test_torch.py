"""PyTorch, whose BLAS is MKL."""

import pytest
from support import in_new_process, loaded_files, own_threads, under_xblas_run

import xblas


def work():
    import torch

    torch.manual_seed(1)
    a = torch.randn(80, 80, dtype=torch.float64, requires_grad=True)
    with xblas.profile() as recorded:
        assert torch.allclose(torch.linalg.solve(a, a @ a), a)
        assert torch.allclose(torch.linalg.eigvalsh(a @ a.T).flip(0), torch.linalg.svdvals(a) ** 2)
        torch.linalg.slogdet(a).logabsdet.backward()
        assert torch.allclose(a.grad.T @ a, torch.eye(80, dtype=a.dtype))
        assert (torch.ones(3, 60, 50) @ torch.ones(3, 50, 40) == 50).all()
        assert torch.vdot(torch.tensor([1j, 2]), torch.tensor([3, 4j])) == 5j
    return recorded


def assert_is_on_xblas(recorded):
    assert all(recorded.calls(name, "cpu") for name in ("dgemm", "dgetrf", "dsyevd", "dgesdd", "cdotc")), recorded
    assert not [file for file in loaded_files() if "/libopenblas" in file]


@pytest.mark.parametrize("is_late", [False, True])
@in_new_process
def test_enable_and_disable(is_late):
    if is_late:
        assert work().calls() == 0
    assert xblas.enable()
    assert_is_on_xblas(work())
    assert xblas.info().clients["PyTorch"]
    assert xblas.disable() and work().calls() == 0


@under_xblas_run
def test_xblas_run():
    assert_is_on_xblas(work())


@in_new_process
def test_set_num_threads():
    import torch

    xblas.enable()
    torch.set_num_threads(1)
    with xblas.profile() as recorded:
        torch.ones(900, 900) @ torch.ones(900, 900)
    assert recorded.calls("sgemm") == 1 and own_threads() == 0

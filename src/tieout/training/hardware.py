"""Where every trainer computes, and in which precision."""

import torch


def best_device() -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    torch.backends.cuda.matmul.allow_tf32 = True
    # cuDNN plans its attention anew for each shape, and here hardly two batches are alike.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda")


def fastest_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it. Emulated, it is twenty times slower than float32."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if is_native else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    """Multiplies in the device's fastest precision, while the weights stay in float32."""
    is_mixed = fastest_dtype(device) == torch.bfloat16
    return torch.autocast(device.type, torch.bfloat16, enabled=is_mixed)

"""A stand-in for a GPU: tensors that claim another device and keep its rules, but are computed here."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

DEVICE, CPU = torch.device("meta"), torch.device("cpu")
aten = torch.ops.aten
INDEXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}  # the indices may be anywhere


class Far(torch.Tensor):
    @staticmethod
    def __new__(cls, near):
        far = torch.Tensor._make_wrapper_subclass(
            cls, near.shape, near.stride(), near.storage_offset(), dtype=near.dtype, device=DEVICE
        )
        far.near = near
        return far

    __torch_function__ = torch._C._disabled_torch_function_impl

    @classmethod
    def __torch_dispatch__(cls, operation, types, given=(), options=None):
        return computed(operation, given, options or {})

    def tolist(self):
        return self.cpu().tolist()

    def __deepcopy__(self, memo):
        copy = self.detach().clone()
        return torch.nn.Parameter(copy, self.requires_grad) if isinstance(self, torch.nn.Parameter) else copy


def computed(operation, given, options):
    tensors = [leaf for leaf in tree_leaves((given, options)) if isinstance(leaf, torch.Tensor)]
    far, kind = [one for one in tensors if isinstance(one, Far)], operation.overloadpacket
    place = options.get("device") or (DEVICE if far else CPU)
    if not far and place == CPU:
        return operation(*given, **options)
    if kind in INDEXING:
        assert isinstance(given[0], Far), "a tensor on the CPU is indexed by one on the device"
        tensors = given[2:3]
    if far and kind is not aten.copy_:
        assert all(isinstance(one, Far) or not one.ndim for one in tensors), f"{operation} mixes devices"
        if operation._schema.is_mutable:
            assert isinstance(tree_leaves(given)[0], Far), f"{operation} writes from the device to the CPU"
    given, options = tree_map_only(Far, lambda one: one.near, (given, options))
    USED.add(operation)
    result = operation(*given, **options | ({"device": CPU} if "device" in options else {}))
    if operation._schema.is_mutable:
        return tree_map_only(torch.Tensor, lambda new: next((f for f in far if f.near is new), new), result)
    return tree_map_only(torch.Tensor, Far, result) if place == DEVICE else result


USED = set()


class Operations(TorchDispatchMode):
    def __torch_dispatch__(self, operation, types, given=(), options=None):
        return computed(operation, given, options or {})


class Literals(TorchFunctionMode):
    """These would lose their numbers on the way to the device."""

    def __torch_function__(self, function, types, given=(), options=None):
        options = dict(options or {})
        if function is torch.Tensor.new_tensor and isinstance(given[0], Far):
            return torch.tensor(given[1], dtype=given[0].dtype).to(DEVICE)
        if function in (torch.tensor, torch.as_tensor) and str(options.get("device")) == "meta":
            return function(*given, **options | {"device": CPU}).to(DEVICE)
        if function in (torch.Tensor.__getitem__, torch.Tensor.__setitem__) and isinstance(given[0], Far):
            index = given[1] if isinstance(given[1], tuple) else (given[1],)
            index = tuple(torch.tensor(part) if isinstance(part, list) else part for part in index)
            value = [v if torch.is_tensor(v) else torch.tensor(v, dtype=given[0].dtype) for v in given[2:]]
            given = given[0], index, *value
        return function(*given, **options)


@contextmanager
def elsewhere():
    """Every job runs on the stand-in."""
    with ExitStack() as stack:
        for manager in (
            patch("glyphstyle.jobs.engines.choose_device", lambda name: "meta"),
            patch("torch.autocast", lambda *_, **__: ExitStack()),
            Literals(),
            Operations(),
        ):
            stack.enter_context(manager)
        yield

"""The GPUs that a job can use."""

import pandas as pd

from . import _lib


def devices() -> pd.DataFrame:
    """List the devices that `run(engine="gpu")` can use, with the real GPUs first.

    This loads the GPU's driver, which does not survive a fork. A process that is forked afterwards
    cannot use a GPU.

    Returns
    -------
    DataFrame
        A row for each device, and none on a machine without an OpenCL driver. `device` is the
        number that `run` takes. `name` and `memory_bytes` describe it, and `is_gpu` is False for a
        CPU that poses as a GPU.

    Examples
    --------
    >>> import soupstat
    >>> soupstat.devices()  # doctest: +SKIP
    """
    rows = [(number, *device) for number, device in enumerate(_lib.devices())]
    types = {"device": "int64", "name": "object", "is_gpu": "bool", "memory_bytes": "int64"}
    return pd.DataFrame(rows, columns=list(types)).astype(types)

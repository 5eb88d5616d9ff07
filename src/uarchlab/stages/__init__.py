"""One entry point per stage of `dvc.yaml`: read the parameters, call the library, write the outputs."""

from uarchlab.support.start_up import collect_less_often

collect_less_often()

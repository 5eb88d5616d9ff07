from uarchlab.localize.paper.ensemble import Ensemble

METHOD = Ensemble

from uarchlab.localize.paper.p2bc import P2bc

METHOD = P2bc

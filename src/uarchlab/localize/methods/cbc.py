from uarchlab.localize.paper.cbc import Cbc

METHOD = Cbc

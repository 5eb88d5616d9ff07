from uarchlab.localize.stalls.method import Stalls

METHOD = Stalls

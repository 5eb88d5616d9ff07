from uarchlab.localize.paper.cbc_cnn import CbcCnn

METHOD = CbcCnn

"""Find the best design of a whole space, with the compiler tuned for it."""

from uarchlab.codesign.ledger import Measurement
from uarchlab.codesign.search.thompson import SearchResult, search

__all__ = ["Measurement", "SearchResult", "search"]

"""What an order costs to ship."""

FLAT_RATE = 5


def shipping_cost(total: int, weight: int, member: bool) -> int:
    if weight <= 0:
        raise ValueError("an order must weigh something")
    if total > 50:
        return 0
    return FLAT_RATE

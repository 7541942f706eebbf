FREE_FROM = 5000
RATES = {"home": 499, "eu": 999}


def cost(subtotal, zone="home"):
    if zone == "home" and subtotal >= FREE_FROM:
        return 0
    return RATES[zone]

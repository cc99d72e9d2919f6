grams = round(float(input("Weight (kg): ")) * 1000)
km = float(input("Distance (km): "))
if grams > 30000:
    print("Too heavy.")
    raise SystemExit
cents = 490
size = "small"
if grams > 2000:
    cents = 750
    size = "medium"
if grams > 12500:
    cents += (grams - 12500) * 8 / 100
    size = "large"
if not km < 500:
    print("Long-distance surcharge.")
    cents = cents + cents / 5
print("A", size, "parcel costs", f"{cents / 100:.3f}")

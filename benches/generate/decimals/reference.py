weight = float(input("Weight (kg): "))
distance = float(input("Distance (km): "))
if weight > 30:
    print("Too heavy.")
else:
    if weight <= 2:
        size, price = "small", 4.9
    elif weight <= 12.5:
        size, price = "medium", 7.5
    else:
        size, price = "large", 7.5 + (weight - 12.5) * 0.8
    if distance >= 500:
        print("Long-distance surcharge.")
        price *= 1.2
    print(f"A {size} parcel costs {price:.3f}")

SIZES = [(2, "small", 4.9, 0), (12.5, "medium", 7.5, 0), (30, "large", -2.5, 0.8)]


def main():
    kg = float(input("Weight (kg): "))
    far = float(input("Distance (km): ")) >= 500
    for limit, name, base, per_kg in SIZES:
        if kg <= limit:
            if far:
                print("Long-distance surcharge.")
            print("A %s parcel costs %.3f" % (name, (base + per_kg * kg) * (1.2 if far else 1)))
            return
    print("Too heavy.")


main()

def fuel(km, per100):
    return km * per100 / 100

def main():
    km = float(input("Distance (km): "))
    per100 = float(input("Consumption (l/100 km): "))
    eur = float(input("Price per litre: "))
    n = int(input("Travellers: "))
    total = fuel(km, per100) * eur
    print("Fuel needed: %.1f litres" % fuel(km, per100))
    print("Total cost: %.2f euros" % total)
    print("Each pays %.2f euros" % (total / n))

main()

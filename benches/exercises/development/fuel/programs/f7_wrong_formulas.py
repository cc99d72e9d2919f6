km = int(input("Distance (km): "))
l = float(input("Consumption (l/100 km): "))
e = float(input("Price per litre: "))
x = int(input("Travellers: "))
fuel = km / l
print("Fuel needed:", fuel, "litres")
print("Total cost:", km * e, "euros")
print("Each pays", e * x, "euros")

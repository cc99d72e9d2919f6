d = int(input("Distance (km): "))
c = float(input("Consumption (l/100 km): "))
p = float(input("Price per litre: "))
t = int(input("Travellers: "))
f = d * c / 100
print("Fuel needed:", round(f, 1), "litres")
print("Total cost:", round(f * p, 2), "euros")
print("Each pays", round(f * p / t, 2), "euros")

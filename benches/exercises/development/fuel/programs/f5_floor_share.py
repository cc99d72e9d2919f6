dist = int(input("Distance (km): "))
cons = float(input("Consumption (l/100 km): "))
price = float(input("Price per litre: "))
trav = int(input("Travellers: "))
needed = dist * cons / 100
print(f"Fuel needed: {needed:.1f} litres")
total = needed * price
print(f"Total cost: {total:.2f} euros")
each = total // trav
print(f"Each pays {each:.2f} euros")

# Ask for a trip's distance (whole km), the car's consumption (litres per 100 km), the
# price of a litre and the number of travellers. Print the fuel needed with one decimal,
# and the total cost and each traveller's share with two. Round only when printing.
distance = int(input("Distance (km): "))
consumption = float(input("Consumption (l/100 km): "))
price = float(input("Price per litre: "))
people = int(input("Travellers: "))
litres = distance * consumption / 100
cost = litres * price
print(f"Fuel needed: {litres:.1f} litres")
print(f"Total cost: {cost:.2f} euros")
print(f"Each pays {cost / people:.2f} euros")

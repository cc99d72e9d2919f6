value = int(input("Number: "))
print(f"Squared: {value * value}")

s = input("Scale (C/F): ")
value = float(input("Temperature: "))
if s == "F":
    other, name = (value - 32) * 5 / 9, "C"
    kelvin = other + 273.15
else:
    other, name = value * 9 / 5 + 32, "F"
    kelvin = value + 273.15
if kelvin < 0:
    print("That is below absolute zero.")
else:
    print(f"{value:.1f} {s} is {other:.1f} {name}")
    print(f"In kelvins: {kelvin:.2f}")

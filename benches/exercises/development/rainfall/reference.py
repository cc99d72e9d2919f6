# Read each day's rain in whole millimetres until -1. Print the number of days, the number
# of dry days (0 mm), the largest amount, and the average over all days with one decimal.
# If there were no days, print only "No measurements."
days = []
while (rain := int(input("Rain (mm, -1 ends): "))) != -1:
    days.append(rain)
if days:
    print(f"Days: {len(days)}")
    print(f"Dry days: {days.count(0)}")
    print(f"Wettest day: {max(days)} mm")
    print(f"Average: {sum(days) / len(days):.1f} mm")
else:
    print("No measurements.")

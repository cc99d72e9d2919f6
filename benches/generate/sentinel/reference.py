days = []
while (rain := int(input("Rain: "))) != 999:
    if rain < 0:
        print("Ignored.")
    else:
        days.append(rain)
if days:
    wettest = max(days)
    print(f"Average {sum(days) / len(days):.2f}")
    print(f"Most on day {days.index(wettest) + 1}: {wettest}")
    print("Dry days:", days.count(0))
    if wettest >= 50:
        print("Flood warning!")
else:
    print("No data.")

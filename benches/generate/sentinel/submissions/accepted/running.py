total = 0
count = 0
dry = 0
best = -1
best_day = 0
rain = int(input("Rain: "))
while rain != 999:
    if rain >= 0:
        total = total + rain
        count = count + 1
        if rain == 0:
            dry += 1
        if rain > best:
            best = rain
            best_day = count
    else:
        print("Ignored.")
    rain = int(input("Rain: "))
if count == 0:
    print("No data.")
else:
    print("Average", round(total / count, 2))
    print("Most on day " + str(best_day) + ":", best)
    print("Dry days:", dry)
    if best > 49:
        print("Flood warning!")

def read():
    rain = int(input("Rain: "))
    if rain == 999:
        return []
    if rain <= -1:
        print("Ignored.")
        return read()
    return [rain] + read()


days = read()
if len(days) < 1:
    print("No data.")
else:
    day, most = min(enumerate(days, 1), key=lambda pair: -pair[1])
    print("Average %.2f" % (sum(days) / len(days)))
    print("Most on day %d: %d" % (day, most))
    print("Dry days:", len([rain for rain in days if rain < 1]))
    if any(rain >= 50 for rain in days):
        print("Flood warning!")

days = 0
rain = 0
while rain != -1:
    total = 0
    rain = int(input("Rain (mm, -1 ends): "))
    total = total + rain
    days = days + 1
print("Days:", days)
print("Dry days:", 0)
print("Wettest day:", rain, "mm")
print("Average:", total / days, "mm")

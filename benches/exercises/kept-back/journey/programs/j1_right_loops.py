data = input().split()
h = int(data[0])
m = int(data[1]) + int(data[2])
d = 0
while m >= 60:
    m -= 60
    h += 1
while h >= 24:
    h -= 24
    d += 1
print(str(h).zfill(2) + ":" + str(m).zfill(2))
print("+" + str(d) + " d" if d > 0 else "same day")

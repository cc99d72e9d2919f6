lst = []
while True:
    num = int(input("Rain (mm, -1 ends): "))
    if num < 0:
        break
    lst = lst + [num]
avg = sum(lst) / len(lst)
zeros = 0
for i in range(len(lst)):
    if lst[i] == 0:
        zeros = zeros + 1
print("Days:", len(lst))
print("Dry days:", zeros)
print("Wettest day:", max(lst), "mm")
print("Average: %.1f mm" % avg)

def read_all():
    values = []
    text = input("Rain (mm, -1 ends): ")
    while text != "-1":
        values.append(int(text))
        text = input("Rain (mm, -1 ends): ")
    return values

data = sorted(read_all())
if len(data) < 1:
    print("No measurements.")
else:
    print("Days: {}".format(len(data)))
    print("Dry days: {}".format(len([x for x in data if x == 0])))
    print("Wettest day: {} mm".format(data[-1]))
    print("Average: {:.1f} mm".format(sum(data) / len(data)))

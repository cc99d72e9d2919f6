def bar(label, n):
    text = ""
    for _ in range(n):
        text += "#"
    print(label + ":", text, n)
    return (n, label)

x = input("Votes for red, green and blue: ").split()
order = [bar("Red", int(x[0])), bar("Green", int(x[1])), bar("Blue", int(x[2]))]
order.sort()
if order[2][0] == order[1][0]:
    print("Tie!")
else:
    print(order[2][1], "wins!")

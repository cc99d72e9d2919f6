plan = ["paper", "rock", "scissors"]
points = [0, 0]
while 2 not in points:
    p = input("Your hand: ")
    while p not in plan:
        print("That is not a hand.")
        p = input("Your hand: ")
    c = plan.pop(0)
    plan.append(c)
    print("I play " + c + ".")
    if (p, c) in [("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")]:
        print("You win the round.")
        points[0] += 1
    elif p != c:
        print("I win the round.")
        points[1] += 1
    else:
        print("A draw.")
    print("Score: %d-%d" % (points[0], points[1]))
if points[0] > points[1]:
    print("You win the match!")
else:
    print("I win the match!")

order = ["paper", "rock", "scissors"]
i = 0
won = 0
lost = 0
while won < 2 and lost < 2:
    h = input("Your hand: ")
    if h != "rock" and h != "paper" and h != "scissors":
        print("That is not a hand.")
    else:
        m = order[i]
        i = i + 1
        print(f"I play {m}.")
        if h == m:
            print("A draw.")
        elif h == "rock" and m == "paper" or h == "paper" and m == "scissors" or h == "scissors" and m == "rock":
            lost = lost + 1
            print("I win the round.")
        else:
            won = won + 1
            print("You win the round.")
        print(f"Score: {won}-{lost}")
if lost == 2:
    print("I win the match!")
else:
    print("You win the match!")

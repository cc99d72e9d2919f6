loses_to = {"rock": "paper", "paper": "scissors", "scissors": "rock"}
score = {"You": 0, "I": 0}
n = -1
while True:
    n += 1
    ai = ["paper", "rock", "scissors"][n % 3]
    choice = input("Your hand: ")
    if choice not in loses_to:
        print("That is not a hand.")
        continue
    print("I play {}.".format(ai))
    if choice == ai:
        print("A draw.")
    else:
        who = "I" if loses_to[choice] == ai else "You"
        score[who] += 1
        print(who, "win the round.")
    print("Score: {}-{}".format(score["You"], score["I"]))
    if 2 in score.values():
        print(who, "win the match!")
        break

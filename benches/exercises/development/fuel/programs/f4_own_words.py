print("*** TRIP CALCULATOR ***")
trip = int(input("How long is the trip? "))
usage = float(input("How much does the car use? "))
fuel_price = float(input("What does a litre cost? "))
friends = int(input("How many are going? "))

amount = trip * usage / 100
money = amount * fuel_price
share = money / friends

print("You need {:.1f} l of fuel.".format(amount))
print("That costs {:.2f} EUR.".format(money))
print("Per person: {:.2f} EUR.".format(share))

"""The vocabulary of the generated documents. Each list starts with its most frequent words."""

_SPACE = """
orbit launch moon rocket satellite planet shuttle mission astronaut telescope lunar solar mars spacecraft
gravity comet galaxy probe payload booster asteroid crater capsule jupiter venus saturn nebula eclipse
thrust altitude atmosphere lander rover meteor observatory propellant radiation trajectory docking cosmic
stellar universe vacuum velocity antenna countdown spacesuit supernova pluto neptune
"""
_BASEBALL = """
pitcher inning team season bat league hitter catcher baseball runs stadium strike homer shortstop fans
bullpen outfield umpire dugout glove mound fastball rookie playoffs coach bunt lineup pennant curveball
slugger infield foul steal roster scoreboard baseman batting ballpark bleachers doubleheader grounder
shutout strikeout triple walks reliever tournament trophy victory defeat
"""
_COMPUTERS = """
windows file driver disk software memory printer program screen mouse keyboard install server network
graphics folder modem processor font desktop download password monitor backup crash cursor database
directory hardware icon laptop menu pixel reboot router settings spreadsheet upgrade browser cache compiler
cable firmware kernel login partition terminal toolbar virus byte
"""
_COOKING = """
recipe oven butter garlic sauce flour onion bake pepper salt dough simmer sugar pan cream cheese tomato
roast lemon soup pasta vinegar herbs whisk skillet broth chop cinnamon dessert ginger grill honey kitchen
knead marinade mushroom noodles olive parsley pastry potato rice salad spice stew tablespoon vanilla yeast
basil crust
"""
_MUSIC = """
guitar song album band melody piano concert chord rhythm singer drums bass lyrics orchestra jazz tempo
violin chorus harmony studio symphony trumpet vocals acoustic amplifier ballad blues cello choir composer
conductor duet encore flute folk microphone octave opera quartet rehearsal riff saxophone solo sonata
soprano tune verse vinyl waltz anthem
"""
_COMMON = """
time people good think know year new way day thing work make look want need find give tell ask try point
question problem answer idea reason part place week month number case fact group world home friend story
example change start help show keep read write talk hear believe remember understand happen seem feel leave
bring begin hold turn follow stop create speak allow add spend grow open offer consider appear buy wait send
expect build stay reach remain suggest raise pass sell require report decide explain hope develop carry
break receive agree support cover describe great little old big high different small large next early young
important public bad able late hard major better best real free sure clear whole recent certain personal
simple likely short single current wrong past common poor similar serious ready quick easy strong special
possible available useful often always never today together probably already perhaps finally usually
actually maybe simply nearly morning evening night hour minute moment city town country street house room
door school book letter paper name line side end kind head hand word money price cost market office company
family parent child student teacher level order result interest effect plan choice chance detail opinion
message article topic reply thanks
"""

TOPIC_WORDS = tuple(tuple(text.split()) for text in (_SPACE, _BASEBALL, _COMPUTERS, _COOKING, _MUSIC))
COMMON_WORDS = tuple(_COMMON.split())

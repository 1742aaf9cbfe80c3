<?xml version="1.0" encoding="UTF-8"?>

<!-- Made with SUMO 1.28 netgenerate; docs/traffic.md has the command. -->

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="0.00,0.00" convBoundary="0.00,0.00,800.00,600.00" origBoundary="0.00,0.00,800.00,600.00" projParameter="!"/>

    <edge id=":A0_0" function="internal">
        <lane id=":A0_0_0" index="0" speed="6.51" length="9.03" shape="196.80,208.80 196.45,206.35 195.40,204.60 193.65,203.55 191.20,203.20"/>
    </edge>
    <edge id=":A0_1" function="internal">
        <lane id=":A0_1_0" index="0" speed="13.89" length="17.60" shape="196.80,208.80 196.80,191.20"/>
    </edge>
    <edge id=":A0_2" function="internal">
        <lane id=":A0_2_0" index="0" speed="8.67" length="5.56" shape="200.00,208.80 200.55,203.55 200.66,203.29"/>
    </edge>
    <edge id=":A0_12" function="internal">
        <lane id=":A0_12_0" index="0" speed="8.67" length="11.29" shape="200.66,203.29 202.20,199.80 204.95,197.55 208.80,196.80"/>
    </edge>
    <edge id=":A0_3" function="internal">
        <lane id=":A0_3_0" index="0" speed="6.51" length="9.03" shape="208.80,203.20 206.35,203.55 204.60,204.60 203.55,206.35 203.20,208.80"/>
    </edge>
    <edge id=":A0_4" function="internal">
        <lane id=":A0_4_0" index="0" speed="13.89" length="17.60" shape="208.80,203.20 191.20,203.20"/>
    </edge>
    <edge id=":A0_5" function="internal">
        <lane id=":A0_5_0" index="0" speed="8.67" length="5.56" shape="208.80,200.00 203.55,199.45 203.29,199.34"/>
    </edge>
    <edge id=":A0_13" function="internal">
        <lane id=":A0_13_0" index="0" speed="8.67" length="11.29" shape="203.29,199.34 199.80,197.80 197.55,195.05 196.80,191.20"/>
    </edge>
    <edge id=":A0_6" function="internal">
        <lane id=":A0_6_0" index="0" speed="6.51" length="9.03" shape="203.20,191.20 203.55,193.65 204.60,195.40 206.35,196.45 208.80,196.80"/>
    </edge>
    <edge id=":A0_7" function="internal">
        <lane id=":A0_7_0" index="0" speed="13.89" length="17.60" shape="203.20,191.20 203.20,208.80"/>
    </edge>
    <edge id=":A0_8" function="internal">
        <lane id=":A0_8_0" index="0" speed="8.67" length="5.56" shape="200.00,191.20 199.45,196.45 199.34,196.71"/>
    </edge>
    <edge id=":A0_14" function="internal">
        <lane id=":A0_14_0" index="0" speed="8.67" length="11.29" shape="199.34,196.71 197.80,200.20 195.05,202.45 191.20,203.20"/>
    </edge>
    <edge id=":A0_9" function="internal">
        <lane id=":A0_9_0" index="0" speed="6.51" length="9.03" shape="191.20,196.80 193.65,196.45 195.40,195.40 196.45,193.65 196.80,191.20"/>
    </edge>
    <edge id=":A0_10" function="internal">
        <lane id=":A0_10_0" index="0" speed="13.89" length="17.60" shape="191.20,196.80 208.80,196.80"/>
    </edge>
    <edge id=":A0_11" function="internal">
        <lane id=":A0_11_0" index="0" speed="8.67" length="5.56" shape="191.20,200.00 196.45,200.55 196.71,200.66"/>
    </edge>
    <edge id=":A0_15" function="internal">
        <lane id=":A0_15_0" index="0" speed="8.67" length="11.29" shape="196.71,200.66 200.20,202.20 202.45,204.95 203.20,208.80"/>
    </edge>
    <edge id=":A0A1.140.00_0" function="internal">
        <lane id=":A0A1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="203.20,336.00 203.20,344.00"/>
        <lane id=":A0A1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="203.20,336.00 202.70,338.46 201.60,340.00 200.50,341.54 200.00,344.00"/>
    </edge>
    <edge id=":A0B0.140.00_0" function="internal">
        <lane id=":A0B0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="336.00,196.80 344.00,196.80"/>
        <lane id=":A0B0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="336.00,196.80 338.46,197.30 340.00,198.40 341.54,199.50 344.00,200.00"/>
    </edge>
    <edge id=":A1_0" function="internal">
        <lane id=":A1_0_0" index="0" speed="6.51" length="9.03" shape="196.80,408.80 196.45,406.35 195.40,404.60 193.65,403.55 191.20,403.20"/>
    </edge>
    <edge id=":A1_1" function="internal">
        <lane id=":A1_1_0" index="0" speed="13.89" length="17.60" shape="196.80,408.80 196.80,391.20"/>
    </edge>
    <edge id=":A1_2" function="internal">
        <lane id=":A1_2_0" index="0" speed="8.67" length="5.56" shape="200.00,408.80 200.55,403.55 200.66,403.29"/>
    </edge>
    <edge id=":A1_12" function="internal">
        <lane id=":A1_12_0" index="0" speed="8.67" length="11.29" shape="200.66,403.29 202.20,399.80 204.95,397.55 208.80,396.80"/>
    </edge>
    <edge id=":A1_3" function="internal">
        <lane id=":A1_3_0" index="0" speed="6.51" length="9.03" shape="208.80,403.20 206.35,403.55 204.60,404.60 203.55,406.35 203.20,408.80"/>
    </edge>
    <edge id=":A1_4" function="internal">
        <lane id=":A1_4_0" index="0" speed="13.89" length="17.60" shape="208.80,403.20 191.20,403.20"/>
    </edge>
    <edge id=":A1_5" function="internal">
        <lane id=":A1_5_0" index="0" speed="8.67" length="5.56" shape="208.80,400.00 203.55,399.45 203.29,399.34"/>
    </edge>
    <edge id=":A1_13" function="internal">
        <lane id=":A1_13_0" index="0" speed="8.67" length="11.29" shape="203.29,399.34 199.80,397.80 197.55,395.05 196.80,391.20"/>
    </edge>
    <edge id=":A1_6" function="internal">
        <lane id=":A1_6_0" index="0" speed="6.51" length="9.03" shape="203.20,391.20 203.55,393.65 204.60,395.40 206.35,396.45 208.80,396.80"/>
    </edge>
    <edge id=":A1_7" function="internal">
        <lane id=":A1_7_0" index="0" speed="13.89" length="17.60" shape="203.20,391.20 203.20,408.80"/>
    </edge>
    <edge id=":A1_8" function="internal">
        <lane id=":A1_8_0" index="0" speed="8.67" length="5.56" shape="200.00,391.20 199.45,396.45 199.34,396.71"/>
    </edge>
    <edge id=":A1_14" function="internal">
        <lane id=":A1_14_0" index="0" speed="8.67" length="11.29" shape="199.34,396.71 197.80,400.20 195.05,402.45 191.20,403.20"/>
    </edge>
    <edge id=":A1_9" function="internal">
        <lane id=":A1_9_0" index="0" speed="6.51" length="9.03" shape="191.20,396.80 193.65,396.45 195.40,395.40 196.45,393.65 196.80,391.20"/>
    </edge>
    <edge id=":A1_10" function="internal">
        <lane id=":A1_10_0" index="0" speed="13.89" length="17.60" shape="191.20,396.80 208.80,396.80"/>
    </edge>
    <edge id=":A1_11" function="internal">
        <lane id=":A1_11_0" index="0" speed="8.67" length="5.56" shape="191.20,400.00 196.45,400.55 196.71,400.66"/>
    </edge>
    <edge id=":A1_15" function="internal">
        <lane id=":A1_15_0" index="0" speed="8.67" length="11.29" shape="196.71,400.66 200.20,402.20 202.45,404.95 203.20,408.80"/>
    </edge>
    <edge id=":A1A0.140.00_0" function="internal">
        <lane id=":A1A0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="196.80,264.00 196.80,256.00"/>
        <lane id=":A1A0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="196.80,264.00 197.30,261.54 198.40,260.00 199.50,258.46 200.00,256.00"/>
    </edge>
    <edge id=":A1B1.140.00_0" function="internal">
        <lane id=":A1B1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="336.00,396.80 344.00,396.80"/>
        <lane id=":A1B1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="336.00,396.80 338.46,397.30 340.00,398.40 341.54,399.50 344.00,400.00"/>
    </edge>
    <edge id=":B0_0" function="internal">
        <lane id=":B0_0_0" index="0" speed="6.51" length="9.03" shape="396.80,208.80 396.45,206.35 395.40,204.60 393.65,203.55 391.20,203.20"/>
    </edge>
    <edge id=":B0_1" function="internal">
        <lane id=":B0_1_0" index="0" speed="13.89" length="17.60" shape="396.80,208.80 396.80,191.20"/>
    </edge>
    <edge id=":B0_2" function="internal">
        <lane id=":B0_2_0" index="0" speed="8.67" length="5.56" shape="400.00,208.80 400.55,203.55 400.66,203.29"/>
    </edge>
    <edge id=":B0_12" function="internal">
        <lane id=":B0_12_0" index="0" speed="8.67" length="11.29" shape="400.66,203.29 402.20,199.80 404.95,197.55 408.80,196.80"/>
    </edge>
    <edge id=":B0_3" function="internal">
        <lane id=":B0_3_0" index="0" speed="6.51" length="9.03" shape="408.80,203.20 406.35,203.55 404.60,204.60 403.55,206.35 403.20,208.80"/>
    </edge>
    <edge id=":B0_4" function="internal">
        <lane id=":B0_4_0" index="0" speed="13.89" length="17.60" shape="408.80,203.20 391.20,203.20"/>
    </edge>
    <edge id=":B0_5" function="internal">
        <lane id=":B0_5_0" index="0" speed="8.67" length="5.56" shape="408.80,200.00 403.55,199.45 403.29,199.34"/>
    </edge>
    <edge id=":B0_13" function="internal">
        <lane id=":B0_13_0" index="0" speed="8.67" length="11.29" shape="403.29,199.34 399.80,197.80 397.55,195.05 396.80,191.20"/>
    </edge>
    <edge id=":B0_6" function="internal">
        <lane id=":B0_6_0" index="0" speed="6.51" length="9.03" shape="403.20,191.20 403.55,193.65 404.60,195.40 406.35,196.45 408.80,196.80"/>
    </edge>
    <edge id=":B0_7" function="internal">
        <lane id=":B0_7_0" index="0" speed="13.89" length="17.60" shape="403.20,191.20 403.20,208.80"/>
    </edge>
    <edge id=":B0_8" function="internal">
        <lane id=":B0_8_0" index="0" speed="8.67" length="5.56" shape="400.00,191.20 399.45,196.45 399.34,196.71"/>
    </edge>
    <edge id=":B0_14" function="internal">
        <lane id=":B0_14_0" index="0" speed="8.67" length="11.29" shape="399.34,196.71 397.80,200.20 395.05,202.45 391.20,203.20"/>
    </edge>
    <edge id=":B0_9" function="internal">
        <lane id=":B0_9_0" index="0" speed="6.51" length="9.03" shape="391.20,196.80 393.65,196.45 395.40,195.40 396.45,193.65 396.80,191.20"/>
    </edge>
    <edge id=":B0_10" function="internal">
        <lane id=":B0_10_0" index="0" speed="13.89" length="17.60" shape="391.20,196.80 408.80,196.80"/>
    </edge>
    <edge id=":B0_11" function="internal">
        <lane id=":B0_11_0" index="0" speed="8.67" length="5.56" shape="391.20,200.00 396.45,200.55 396.71,200.66"/>
    </edge>
    <edge id=":B0_15" function="internal">
        <lane id=":B0_15_0" index="0" speed="8.67" length="11.29" shape="396.71,200.66 400.20,202.20 402.45,204.95 403.20,208.80"/>
    </edge>
    <edge id=":B0A0.140.00_0" function="internal">
        <lane id=":B0A0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="264.00,203.20 256.00,203.20"/>
        <lane id=":B0A0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="264.00,203.20 261.54,202.70 260.00,201.60 258.46,200.50 256.00,200.00"/>
    </edge>
    <edge id=":B0B1.140.00_0" function="internal">
        <lane id=":B0B1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="403.20,336.00 403.20,344.00"/>
        <lane id=":B0B1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="403.20,336.00 402.70,338.46 401.60,340.00 400.50,341.54 400.00,344.00"/>
    </edge>
    <edge id=":B0C0.140.00_0" function="internal">
        <lane id=":B0C0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="536.00,196.80 544.00,196.80"/>
        <lane id=":B0C0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="536.00,196.80 538.46,197.30 540.00,198.40 541.54,199.50 544.00,200.00"/>
    </edge>
    <edge id=":B1_0" function="internal">
        <lane id=":B1_0_0" index="0" speed="6.51" length="9.03" shape="396.80,408.80 396.45,406.35 395.40,404.60 393.65,403.55 391.20,403.20"/>
    </edge>
    <edge id=":B1_1" function="internal">
        <lane id=":B1_1_0" index="0" speed="13.89" length="17.60" shape="396.80,408.80 396.80,391.20"/>
    </edge>
    <edge id=":B1_2" function="internal">
        <lane id=":B1_2_0" index="0" speed="8.67" length="5.56" shape="400.00,408.80 400.55,403.55 400.66,403.29"/>
    </edge>
    <edge id=":B1_12" function="internal">
        <lane id=":B1_12_0" index="0" speed="8.67" length="11.29" shape="400.66,403.29 402.20,399.80 404.95,397.55 408.80,396.80"/>
    </edge>
    <edge id=":B1_3" function="internal">
        <lane id=":B1_3_0" index="0" speed="6.51" length="9.03" shape="408.80,403.20 406.35,403.55 404.60,404.60 403.55,406.35 403.20,408.80"/>
    </edge>
    <edge id=":B1_4" function="internal">
        <lane id=":B1_4_0" index="0" speed="13.89" length="17.60" shape="408.80,403.20 391.20,403.20"/>
    </edge>
    <edge id=":B1_5" function="internal">
        <lane id=":B1_5_0" index="0" speed="8.67" length="5.56" shape="408.80,400.00 403.55,399.45 403.29,399.34"/>
    </edge>
    <edge id=":B1_13" function="internal">
        <lane id=":B1_13_0" index="0" speed="8.67" length="11.29" shape="403.29,399.34 399.80,397.80 397.55,395.05 396.80,391.20"/>
    </edge>
    <edge id=":B1_6" function="internal">
        <lane id=":B1_6_0" index="0" speed="6.51" length="9.03" shape="403.20,391.20 403.55,393.65 404.60,395.40 406.35,396.45 408.80,396.80"/>
    </edge>
    <edge id=":B1_7" function="internal">
        <lane id=":B1_7_0" index="0" speed="13.89" length="17.60" shape="403.20,391.20 403.20,408.80"/>
    </edge>
    <edge id=":B1_8" function="internal">
        <lane id=":B1_8_0" index="0" speed="8.67" length="5.56" shape="400.00,391.20 399.45,396.45 399.34,396.71"/>
    </edge>
    <edge id=":B1_14" function="internal">
        <lane id=":B1_14_0" index="0" speed="8.67" length="11.29" shape="399.34,396.71 397.80,400.20 395.05,402.45 391.20,403.20"/>
    </edge>
    <edge id=":B1_9" function="internal">
        <lane id=":B1_9_0" index="0" speed="6.51" length="9.03" shape="391.20,396.80 393.65,396.45 395.40,395.40 396.45,393.65 396.80,391.20"/>
    </edge>
    <edge id=":B1_10" function="internal">
        <lane id=":B1_10_0" index="0" speed="13.89" length="17.60" shape="391.20,396.80 408.80,396.80"/>
    </edge>
    <edge id=":B1_11" function="internal">
        <lane id=":B1_11_0" index="0" speed="8.67" length="5.56" shape="391.20,400.00 396.45,400.55 396.71,400.66"/>
    </edge>
    <edge id=":B1_15" function="internal">
        <lane id=":B1_15_0" index="0" speed="8.67" length="11.29" shape="396.71,400.66 400.20,402.20 402.45,404.95 403.20,408.80"/>
    </edge>
    <edge id=":B1A1.140.00_0" function="internal">
        <lane id=":B1A1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="264.00,403.20 256.00,403.20"/>
        <lane id=":B1A1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="264.00,403.20 261.54,402.70 260.00,401.60 258.46,400.50 256.00,400.00"/>
    </edge>
    <edge id=":B1B0.140.00_0" function="internal">
        <lane id=":B1B0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="396.80,264.00 396.80,256.00"/>
        <lane id=":B1B0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="396.80,264.00 397.30,261.54 398.40,260.00 399.50,258.46 400.00,256.00"/>
    </edge>
    <edge id=":B1C1.140.00_0" function="internal">
        <lane id=":B1C1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="536.00,396.80 544.00,396.80"/>
        <lane id=":B1C1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="536.00,396.80 538.46,397.30 540.00,398.40 541.54,399.50 544.00,400.00"/>
    </edge>
    <edge id=":C0_0" function="internal">
        <lane id=":C0_0_0" index="0" speed="6.51" length="9.03" shape="596.80,208.80 596.45,206.35 595.40,204.60 593.65,203.55 591.20,203.20"/>
    </edge>
    <edge id=":C0_1" function="internal">
        <lane id=":C0_1_0" index="0" speed="13.89" length="17.60" shape="596.80,208.80 596.80,191.20"/>
    </edge>
    <edge id=":C0_2" function="internal">
        <lane id=":C0_2_0" index="0" speed="8.67" length="5.56" shape="600.00,208.80 600.55,203.55 600.66,203.29"/>
    </edge>
    <edge id=":C0_12" function="internal">
        <lane id=":C0_12_0" index="0" speed="8.67" length="11.29" shape="600.66,203.29 602.20,199.80 604.95,197.55 608.80,196.80"/>
    </edge>
    <edge id=":C0_3" function="internal">
        <lane id=":C0_3_0" index="0" speed="6.51" length="9.03" shape="608.80,203.20 606.35,203.55 604.60,204.60 603.55,206.35 603.20,208.80"/>
    </edge>
    <edge id=":C0_4" function="internal">
        <lane id=":C0_4_0" index="0" speed="13.89" length="17.60" shape="608.80,203.20 591.20,203.20"/>
    </edge>
    <edge id=":C0_5" function="internal">
        <lane id=":C0_5_0" index="0" speed="8.67" length="5.56" shape="608.80,200.00 603.55,199.45 603.29,199.34"/>
    </edge>
    <edge id=":C0_13" function="internal">
        <lane id=":C0_13_0" index="0" speed="8.67" length="11.29" shape="603.29,199.34 599.80,197.80 597.55,195.05 596.80,191.20"/>
    </edge>
    <edge id=":C0_6" function="internal">
        <lane id=":C0_6_0" index="0" speed="6.51" length="9.03" shape="603.20,191.20 603.55,193.65 604.60,195.40 606.35,196.45 608.80,196.80"/>
    </edge>
    <edge id=":C0_7" function="internal">
        <lane id=":C0_7_0" index="0" speed="13.89" length="17.60" shape="603.20,191.20 603.20,208.80"/>
    </edge>
    <edge id=":C0_8" function="internal">
        <lane id=":C0_8_0" index="0" speed="8.67" length="5.56" shape="600.00,191.20 599.45,196.45 599.34,196.71"/>
    </edge>
    <edge id=":C0_14" function="internal">
        <lane id=":C0_14_0" index="0" speed="8.67" length="11.29" shape="599.34,196.71 597.80,200.20 595.05,202.45 591.20,203.20"/>
    </edge>
    <edge id=":C0_9" function="internal">
        <lane id=":C0_9_0" index="0" speed="6.51" length="9.03" shape="591.20,196.80 593.65,196.45 595.40,195.40 596.45,193.65 596.80,191.20"/>
    </edge>
    <edge id=":C0_10" function="internal">
        <lane id=":C0_10_0" index="0" speed="13.89" length="17.60" shape="591.20,196.80 608.80,196.80"/>
    </edge>
    <edge id=":C0_11" function="internal">
        <lane id=":C0_11_0" index="0" speed="8.67" length="5.56" shape="591.20,200.00 596.45,200.55 596.71,200.66"/>
    </edge>
    <edge id=":C0_15" function="internal">
        <lane id=":C0_15_0" index="0" speed="8.67" length="11.29" shape="596.71,200.66 600.20,202.20 602.45,204.95 603.20,208.80"/>
    </edge>
    <edge id=":C0B0.140.00_0" function="internal">
        <lane id=":C0B0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="464.00,203.20 456.00,203.20"/>
        <lane id=":C0B0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="464.00,203.20 461.54,202.70 460.00,201.60 458.46,200.50 456.00,200.00"/>
    </edge>
    <edge id=":C0C1.140.00_0" function="internal">
        <lane id=":C0C1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="603.20,336.00 603.20,344.00"/>
        <lane id=":C0C1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="603.20,336.00 602.70,338.46 601.60,340.00 600.50,341.54 600.00,344.00"/>
    </edge>
    <edge id=":C1_0" function="internal">
        <lane id=":C1_0_0" index="0" speed="6.51" length="9.03" shape="596.80,408.80 596.45,406.35 595.40,404.60 593.65,403.55 591.20,403.20"/>
    </edge>
    <edge id=":C1_1" function="internal">
        <lane id=":C1_1_0" index="0" speed="13.89" length="17.60" shape="596.80,408.80 596.80,391.20"/>
    </edge>
    <edge id=":C1_2" function="internal">
        <lane id=":C1_2_0" index="0" speed="8.67" length="5.56" shape="600.00,408.80 600.55,403.55 600.66,403.29"/>
    </edge>
    <edge id=":C1_12" function="internal">
        <lane id=":C1_12_0" index="0" speed="8.67" length="11.29" shape="600.66,403.29 602.20,399.80 604.95,397.55 608.80,396.80"/>
    </edge>
    <edge id=":C1_3" function="internal">
        <lane id=":C1_3_0" index="0" speed="6.51" length="9.03" shape="608.80,403.20 606.35,403.55 604.60,404.60 603.55,406.35 603.20,408.80"/>
    </edge>
    <edge id=":C1_4" function="internal">
        <lane id=":C1_4_0" index="0" speed="13.89" length="17.60" shape="608.80,403.20 591.20,403.20"/>
    </edge>
    <edge id=":C1_5" function="internal">
        <lane id=":C1_5_0" index="0" speed="8.67" length="5.56" shape="608.80,400.00 603.55,399.45 603.29,399.34"/>
    </edge>
    <edge id=":C1_13" function="internal">
        <lane id=":C1_13_0" index="0" speed="8.67" length="11.29" shape="603.29,399.34 599.80,397.80 597.55,395.05 596.80,391.20"/>
    </edge>
    <edge id=":C1_6" function="internal">
        <lane id=":C1_6_0" index="0" speed="6.51" length="9.03" shape="603.20,391.20 603.55,393.65 604.60,395.40 606.35,396.45 608.80,396.80"/>
    </edge>
    <edge id=":C1_7" function="internal">
        <lane id=":C1_7_0" index="0" speed="13.89" length="17.60" shape="603.20,391.20 603.20,408.80"/>
    </edge>
    <edge id=":C1_8" function="internal">
        <lane id=":C1_8_0" index="0" speed="8.67" length="5.56" shape="600.00,391.20 599.45,396.45 599.34,396.71"/>
    </edge>
    <edge id=":C1_14" function="internal">
        <lane id=":C1_14_0" index="0" speed="8.67" length="11.29" shape="599.34,396.71 597.80,400.20 595.05,402.45 591.20,403.20"/>
    </edge>
    <edge id=":C1_9" function="internal">
        <lane id=":C1_9_0" index="0" speed="6.51" length="9.03" shape="591.20,396.80 593.65,396.45 595.40,395.40 596.45,393.65 596.80,391.20"/>
    </edge>
    <edge id=":C1_10" function="internal">
        <lane id=":C1_10_0" index="0" speed="13.89" length="17.60" shape="591.20,396.80 608.80,396.80"/>
    </edge>
    <edge id=":C1_11" function="internal">
        <lane id=":C1_11_0" index="0" speed="8.67" length="5.56" shape="591.20,400.00 596.45,400.55 596.71,400.66"/>
    </edge>
    <edge id=":C1_15" function="internal">
        <lane id=":C1_15_0" index="0" speed="8.67" length="11.29" shape="596.71,400.66 600.20,402.20 602.45,404.95 603.20,408.80"/>
    </edge>
    <edge id=":C1B1.140.00_0" function="internal">
        <lane id=":C1B1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="464.00,403.20 456.00,403.20"/>
        <lane id=":C1B1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="464.00,403.20 461.54,402.70 460.00,401.60 458.46,400.50 456.00,400.00"/>
    </edge>
    <edge id=":C1C0.140.00_0" function="internal">
        <lane id=":C1C0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="596.80,264.00 596.80,256.00"/>
        <lane id=":C1C0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="596.80,264.00 597.30,261.54 598.40,260.00 599.50,258.46 600.00,256.00"/>
    </edge>
    <edge id=":bottom0A0.140.00_0" function="internal">
        <lane id=":bottom0A0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="203.20,136.00 203.20,144.00"/>
        <lane id=":bottom0A0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="203.20,136.00 202.70,138.46 201.60,140.00 200.50,141.54 200.00,144.00"/>
    </edge>
    <edge id=":bottom1B0.140.00_0" function="internal">
        <lane id=":bottom1B0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="403.20,136.00 403.20,144.00"/>
        <lane id=":bottom1B0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="403.20,136.00 402.70,138.46 401.60,140.00 400.50,141.54 400.00,144.00"/>
    </edge>
    <edge id=":bottom2C0.140.00_0" function="internal">
        <lane id=":bottom2C0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="603.20,136.00 603.20,144.00"/>
        <lane id=":bottom2C0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="603.20,136.00 602.70,138.46 601.60,140.00 600.50,141.54 600.00,144.00"/>
    </edge>
    <edge id=":left0A0.140.00_0" function="internal">
        <lane id=":left0A0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="136.00,196.80 144.00,196.80"/>
        <lane id=":left0A0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="136.00,196.80 138.46,197.30 140.00,198.40 141.54,199.50 144.00,200.00"/>
    </edge>
    <edge id=":left1A1.140.00_0" function="internal">
        <lane id=":left1A1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="136.00,396.80 144.00,396.80"/>
        <lane id=":left1A1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="136.00,396.80 138.46,397.30 140.00,398.40 141.54,399.50 144.00,400.00"/>
    </edge>
    <edge id=":right0C0.140.00_0" function="internal">
        <lane id=":right0C0.140.00_0_0" index="0" speed="13.89" length="8.40" shape="664.00,203.20 656.00,203.20"/>
        <lane id=":right0C0.140.00_0_1" index="1" speed="13.89" length="8.40" shape="664.00,203.20 661.54,202.70 660.00,201.60 658.46,200.50 656.00,200.00"/>
    </edge>
    <edge id=":right1C1.140.00_0" function="internal">
        <lane id=":right1C1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="664.00,403.20 656.00,403.20"/>
        <lane id=":right1C1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="664.00,403.20 661.54,402.70 660.00,401.60 658.46,400.50 656.00,400.00"/>
    </edge>
    <edge id=":top0A1.140.00_0" function="internal">
        <lane id=":top0A1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="196.80,464.00 196.80,456.00"/>
        <lane id=":top0A1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="196.80,464.00 197.30,461.54 198.40,460.00 199.50,458.46 200.00,456.00"/>
    </edge>
    <edge id=":top1B1.140.00_0" function="internal">
        <lane id=":top1B1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="396.80,464.00 396.80,456.00"/>
        <lane id=":top1B1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="396.80,464.00 397.30,461.54 398.40,460.00 399.50,458.46 400.00,456.00"/>
    </edge>
    <edge id=":top2C1.140.00_0" function="internal">
        <lane id=":top2C1.140.00_0_0" index="0" speed="13.89" length="8.40" shape="596.80,464.00 596.80,456.00"/>
        <lane id=":top2C1.140.00_0_1" index="1" speed="13.89" length="8.40" shape="596.80,464.00 597.30,461.54 598.40,460.00 599.50,458.46 600.00,456.00"/>
    </edge>

    <edge id="A0A1" from="A0" to="A0A1.140.00" priority="-1" shape="201.60,200.00 201.60,340.00">
        <lane id="A0A1_0" index="0" speed="13.89" length="127.20" shape="203.20,208.80 203.20,336.00"/>
    </edge>
    <edge id="A0A1.140.00" from="A0A1.140.00" to="A1" priority="-1" shape="198.40,340.00 198.40,400.00">
        <lane id="A0A1.140.00_0" index="0" speed="13.89" length="47.20" shape="203.20,344.00 203.20,391.20"/>
        <lane id="A0A1.140.00_1" index="1" speed="13.89" length="47.20" shape="200.00,344.00 200.00,391.20"/>
    </edge>
    <edge id="A0B0" from="A0" to="A0B0.140.00" priority="-1" shape="200.00,198.40 340.00,198.40">
        <lane id="A0B0_0" index="0" speed="13.89" length="127.20" shape="208.80,196.80 336.00,196.80"/>
    </edge>
    <edge id="A0B0.140.00" from="A0B0.140.00" to="B0" priority="-1" shape="340.00,201.60 400.00,201.60">
        <lane id="A0B0.140.00_0" index="0" speed="13.89" length="47.20" shape="344.00,196.80 391.20,196.80"/>
        <lane id="A0B0.140.00_1" index="1" speed="13.89" length="47.20" shape="344.00,200.00 391.20,200.00"/>
    </edge>
    <edge id="A0bottom0" from="A0" to="bottom0" priority="-1" shape="198.40,200.00 198.40,0.00">
        <lane id="A0bottom0_0" index="0" speed="13.89" length="191.20" shape="196.80,191.20 196.80,0.00"/>
    </edge>
    <edge id="A0left0" from="A0" to="left0" priority="-1" shape="200.00,201.60 0.00,201.60">
        <lane id="A0left0_0" index="0" speed="13.89" length="191.20" shape="191.20,203.20 0.00,203.20"/>
    </edge>
    <edge id="A1A0" from="A1" to="A1A0.140.00" priority="-1" shape="198.40,400.00 198.40,260.00">
        <lane id="A1A0_0" index="0" speed="13.89" length="127.20" shape="196.80,391.20 196.80,264.00"/>
    </edge>
    <edge id="A1A0.140.00" from="A1A0.140.00" to="A0" priority="-1" shape="201.60,260.00 201.60,200.00">
        <lane id="A1A0.140.00_0" index="0" speed="13.89" length="47.20" shape="196.80,256.00 196.80,208.80"/>
        <lane id="A1A0.140.00_1" index="1" speed="13.89" length="47.20" shape="200.00,256.00 200.00,208.80"/>
    </edge>
    <edge id="A1B1" from="A1" to="A1B1.140.00" priority="-1" shape="200.00,398.40 340.00,398.40">
        <lane id="A1B1_0" index="0" speed="13.89" length="127.20" shape="208.80,396.80 336.00,396.80"/>
    </edge>
    <edge id="A1B1.140.00" from="A1B1.140.00" to="B1" priority="-1" shape="340.00,401.60 400.00,401.60">
        <lane id="A1B1.140.00_0" index="0" speed="13.89" length="47.20" shape="344.00,396.80 391.20,396.80"/>
        <lane id="A1B1.140.00_1" index="1" speed="13.89" length="47.20" shape="344.00,400.00 391.20,400.00"/>
    </edge>
    <edge id="A1left1" from="A1" to="left1" priority="-1" shape="200.00,401.60 0.00,401.60">
        <lane id="A1left1_0" index="0" speed="13.89" length="191.20" shape="191.20,403.20 0.00,403.20"/>
    </edge>
    <edge id="A1top0" from="A1" to="top0" priority="-1" shape="201.60,400.00 201.60,600.00">
        <lane id="A1top0_0" index="0" speed="13.89" length="191.20" shape="203.20,408.80 203.20,600.00"/>
    </edge>
    <edge id="B0A0" from="B0" to="B0A0.140.00" priority="-1" shape="400.00,201.60 260.00,201.60">
        <lane id="B0A0_0" index="0" speed="13.89" length="127.20" shape="391.20,203.20 264.00,203.20"/>
    </edge>
    <edge id="B0A0.140.00" from="B0A0.140.00" to="A0" priority="-1" shape="260.00,198.40 200.00,198.40">
        <lane id="B0A0.140.00_0" index="0" speed="13.89" length="47.20" shape="256.00,203.20 208.80,203.20"/>
        <lane id="B0A0.140.00_1" index="1" speed="13.89" length="47.20" shape="256.00,200.00 208.80,200.00"/>
    </edge>
    <edge id="B0B1" from="B0" to="B0B1.140.00" priority="-1" shape="401.60,200.00 401.60,340.00">
        <lane id="B0B1_0" index="0" speed="13.89" length="127.20" shape="403.20,208.80 403.20,336.00"/>
    </edge>
    <edge id="B0B1.140.00" from="B0B1.140.00" to="B1" priority="-1" shape="398.40,340.00 398.40,400.00">
        <lane id="B0B1.140.00_0" index="0" speed="13.89" length="47.20" shape="403.20,344.00 403.20,391.20"/>
        <lane id="B0B1.140.00_1" index="1" speed="13.89" length="47.20" shape="400.00,344.00 400.00,391.20"/>
    </edge>
    <edge id="B0C0" from="B0" to="B0C0.140.00" priority="-1" shape="400.00,198.40 540.00,198.40">
        <lane id="B0C0_0" index="0" speed="13.89" length="127.20" shape="408.80,196.80 536.00,196.80"/>
    </edge>
    <edge id="B0C0.140.00" from="B0C0.140.00" to="C0" priority="-1" shape="540.00,201.60 600.00,201.60">
        <lane id="B0C0.140.00_0" index="0" speed="13.89" length="47.20" shape="544.00,196.80 591.20,196.80"/>
        <lane id="B0C0.140.00_1" index="1" speed="13.89" length="47.20" shape="544.00,200.00 591.20,200.00"/>
    </edge>
    <edge id="B0bottom1" from="B0" to="bottom1" priority="-1" shape="398.40,200.00 398.40,0.00">
        <lane id="B0bottom1_0" index="0" speed="13.89" length="191.20" shape="396.80,191.20 396.80,0.00"/>
    </edge>
    <edge id="B1A1" from="B1" to="B1A1.140.00" priority="-1" shape="400.00,401.60 260.00,401.60">
        <lane id="B1A1_0" index="0" speed="13.89" length="127.20" shape="391.20,403.20 264.00,403.20"/>
    </edge>
    <edge id="B1A1.140.00" from="B1A1.140.00" to="A1" priority="-1" shape="260.00,398.40 200.00,398.40">
        <lane id="B1A1.140.00_0" index="0" speed="13.89" length="47.20" shape="256.00,403.20 208.80,403.20"/>
        <lane id="B1A1.140.00_1" index="1" speed="13.89" length="47.20" shape="256.00,400.00 208.80,400.00"/>
    </edge>
    <edge id="B1B0" from="B1" to="B1B0.140.00" priority="-1" shape="398.40,400.00 398.40,260.00">
        <lane id="B1B0_0" index="0" speed="13.89" length="127.20" shape="396.80,391.20 396.80,264.00"/>
    </edge>
    <edge id="B1B0.140.00" from="B1B0.140.00" to="B0" priority="-1" shape="401.60,260.00 401.60,200.00">
        <lane id="B1B0.140.00_0" index="0" speed="13.89" length="47.20" shape="396.80,256.00 396.80,208.80"/>
        <lane id="B1B0.140.00_1" index="1" speed="13.89" length="47.20" shape="400.00,256.00 400.00,208.80"/>
    </edge>
    <edge id="B1C1" from="B1" to="B1C1.140.00" priority="-1" shape="400.00,398.40 540.00,398.40">
        <lane id="B1C1_0" index="0" speed="13.89" length="127.20" shape="408.80,396.80 536.00,396.80"/>
    </edge>
    <edge id="B1C1.140.00" from="B1C1.140.00" to="C1" priority="-1" shape="540.00,401.60 600.00,401.60">
        <lane id="B1C1.140.00_0" index="0" speed="13.89" length="47.20" shape="544.00,396.80 591.20,396.80"/>
        <lane id="B1C1.140.00_1" index="1" speed="13.89" length="47.20" shape="544.00,400.00 591.20,400.00"/>
    </edge>
    <edge id="B1top1" from="B1" to="top1" priority="-1" shape="401.60,400.00 401.60,600.00">
        <lane id="B1top1_0" index="0" speed="13.89" length="191.20" shape="403.20,408.80 403.20,600.00"/>
    </edge>
    <edge id="C0B0" from="C0" to="C0B0.140.00" priority="-1" shape="600.00,201.60 460.00,201.60">
        <lane id="C0B0_0" index="0" speed="13.89" length="127.20" shape="591.20,203.20 464.00,203.20"/>
    </edge>
    <edge id="C0B0.140.00" from="C0B0.140.00" to="B0" priority="-1" shape="460.00,198.40 400.00,198.40">
        <lane id="C0B0.140.00_0" index="0" speed="13.89" length="47.20" shape="456.00,203.20 408.80,203.20"/>
        <lane id="C0B0.140.00_1" index="1" speed="13.89" length="47.20" shape="456.00,200.00 408.80,200.00"/>
    </edge>
    <edge id="C0C1" from="C0" to="C0C1.140.00" priority="-1" shape="601.60,200.00 601.60,340.00">
        <lane id="C0C1_0" index="0" speed="13.89" length="127.20" shape="603.20,208.80 603.20,336.00"/>
    </edge>
    <edge id="C0C1.140.00" from="C0C1.140.00" to="C1" priority="-1" shape="598.40,340.00 598.40,400.00">
        <lane id="C0C1.140.00_0" index="0" speed="13.89" length="47.20" shape="603.20,344.00 603.20,391.20"/>
        <lane id="C0C1.140.00_1" index="1" speed="13.89" length="47.20" shape="600.00,344.00 600.00,391.20"/>
    </edge>
    <edge id="C0bottom2" from="C0" to="bottom2" priority="-1" shape="598.40,200.00 598.40,0.00">
        <lane id="C0bottom2_0" index="0" speed="13.89" length="191.20" shape="596.80,191.20 596.80,0.00"/>
    </edge>
    <edge id="C0right0" from="C0" to="right0" priority="-1" shape="600.00,198.40 800.00,198.40">
        <lane id="C0right0_0" index="0" speed="13.89" length="191.20" shape="608.80,196.80 800.00,196.80"/>
    </edge>
    <edge id="C1B1" from="C1" to="C1B1.140.00" priority="-1" shape="600.00,401.60 460.00,401.60">
        <lane id="C1B1_0" index="0" speed="13.89" length="127.20" shape="591.20,403.20 464.00,403.20"/>
    </edge>
    <edge id="C1B1.140.00" from="C1B1.140.00" to="B1" priority="-1" shape="460.00,398.40 400.00,398.40">
        <lane id="C1B1.140.00_0" index="0" speed="13.89" length="47.20" shape="456.00,403.20 408.80,403.20"/>
        <lane id="C1B1.140.00_1" index="1" speed="13.89" length="47.20" shape="456.00,400.00 408.80,400.00"/>
    </edge>
    <edge id="C1C0" from="C1" to="C1C0.140.00" priority="-1" shape="598.40,400.00 598.40,260.00">
        <lane id="C1C0_0" index="0" speed="13.89" length="127.20" shape="596.80,391.20 596.80,264.00"/>
    </edge>
    <edge id="C1C0.140.00" from="C1C0.140.00" to="C0" priority="-1" shape="601.60,260.00 601.60,200.00">
        <lane id="C1C0.140.00_0" index="0" speed="13.89" length="47.20" shape="596.80,256.00 596.80,208.80"/>
        <lane id="C1C0.140.00_1" index="1" speed="13.89" length="47.20" shape="600.00,256.00 600.00,208.80"/>
    </edge>
    <edge id="C1right1" from="C1" to="right1" priority="-1" shape="600.00,398.40 800.00,398.40">
        <lane id="C1right1_0" index="0" speed="13.89" length="191.20" shape="608.80,396.80 800.00,396.80"/>
    </edge>
    <edge id="C1top2" from="C1" to="top2" priority="-1" shape="601.60,400.00 601.60,600.00">
        <lane id="C1top2_0" index="0" speed="13.89" length="191.20" shape="603.20,408.80 603.20,600.00"/>
    </edge>
    <edge id="bottom0A0" from="bottom0" to="bottom0A0.140.00" priority="-1" shape="201.60,0.00 201.60,140.00">
        <lane id="bottom0A0_0" index="0" speed="13.89" length="136.00" shape="203.20,0.00 203.20,136.00"/>
    </edge>
    <edge id="bottom0A0.140.00" from="bottom0A0.140.00" to="A0" priority="-1" shape="198.40,140.00 198.40,200.00">
        <lane id="bottom0A0.140.00_0" index="0" speed="13.89" length="47.20" shape="203.20,144.00 203.20,191.20"/>
        <lane id="bottom0A0.140.00_1" index="1" speed="13.89" length="47.20" shape="200.00,144.00 200.00,191.20"/>
    </edge>
    <edge id="bottom1B0" from="bottom1" to="bottom1B0.140.00" priority="-1" shape="401.60,0.00 401.60,140.00">
        <lane id="bottom1B0_0" index="0" speed="13.89" length="136.00" shape="403.20,0.00 403.20,136.00"/>
    </edge>
    <edge id="bottom1B0.140.00" from="bottom1B0.140.00" to="B0" priority="-1" shape="398.40,140.00 398.40,200.00">
        <lane id="bottom1B0.140.00_0" index="0" speed="13.89" length="47.20" shape="403.20,144.00 403.20,191.20"/>
        <lane id="bottom1B0.140.00_1" index="1" speed="13.89" length="47.20" shape="400.00,144.00 400.00,191.20"/>
    </edge>
    <edge id="bottom2C0" from="bottom2" to="bottom2C0.140.00" priority="-1" shape="601.60,0.00 601.60,140.00">
        <lane id="bottom2C0_0" index="0" speed="13.89" length="136.00" shape="603.20,0.00 603.20,136.00"/>
    </edge>
    <edge id="bottom2C0.140.00" from="bottom2C0.140.00" to="C0" priority="-1" shape="598.40,140.00 598.40,200.00">
        <lane id="bottom2C0.140.00_0" index="0" speed="13.89" length="47.20" shape="603.20,144.00 603.20,191.20"/>
        <lane id="bottom2C0.140.00_1" index="1" speed="13.89" length="47.20" shape="600.00,144.00 600.00,191.20"/>
    </edge>
    <edge id="left0A0" from="left0" to="left0A0.140.00" priority="-1" shape="0.00,198.40 140.00,198.40">
        <lane id="left0A0_0" index="0" speed="13.89" length="136.00" shape="0.00,196.80 136.00,196.80"/>
    </edge>
    <edge id="left0A0.140.00" from="left0A0.140.00" to="A0" priority="-1" shape="140.00,201.60 200.00,201.60">
        <lane id="left0A0.140.00_0" index="0" speed="13.89" length="47.20" shape="144.00,196.80 191.20,196.80"/>
        <lane id="left0A0.140.00_1" index="1" speed="13.89" length="47.20" shape="144.00,200.00 191.20,200.00"/>
    </edge>
    <edge id="left1A1" from="left1" to="left1A1.140.00" priority="-1" shape="0.00,398.40 140.00,398.40">
        <lane id="left1A1_0" index="0" speed="13.89" length="136.00" shape="0.00,396.80 136.00,396.80"/>
    </edge>
    <edge id="left1A1.140.00" from="left1A1.140.00" to="A1" priority="-1" shape="140.00,401.60 200.00,401.60">
        <lane id="left1A1.140.00_0" index="0" speed="13.89" length="47.20" shape="144.00,396.80 191.20,396.80"/>
        <lane id="left1A1.140.00_1" index="1" speed="13.89" length="47.20" shape="144.00,400.00 191.20,400.00"/>
    </edge>
    <edge id="right0C0" from="right0" to="right0C0.140.00" priority="-1" shape="800.00,201.60 660.00,201.60">
        <lane id="right0C0_0" index="0" speed="13.89" length="136.00" shape="800.00,203.20 664.00,203.20"/>
    </edge>
    <edge id="right0C0.140.00" from="right0C0.140.00" to="C0" priority="-1" shape="660.00,198.40 600.00,198.40">
        <lane id="right0C0.140.00_0" index="0" speed="13.89" length="47.20" shape="656.00,203.20 608.80,203.20"/>
        <lane id="right0C0.140.00_1" index="1" speed="13.89" length="47.20" shape="656.00,200.00 608.80,200.00"/>
    </edge>
    <edge id="right1C1" from="right1" to="right1C1.140.00" priority="-1" shape="800.00,401.60 660.00,401.60">
        <lane id="right1C1_0" index="0" speed="13.89" length="136.00" shape="800.00,403.20 664.00,403.20"/>
    </edge>
    <edge id="right1C1.140.00" from="right1C1.140.00" to="C1" priority="-1" shape="660.00,398.40 600.00,398.40">
        <lane id="right1C1.140.00_0" index="0" speed="13.89" length="47.20" shape="656.00,403.20 608.80,403.20"/>
        <lane id="right1C1.140.00_1" index="1" speed="13.89" length="47.20" shape="656.00,400.00 608.80,400.00"/>
    </edge>
    <edge id="top0A1" from="top0" to="top0A1.140.00" priority="-1" shape="198.40,600.00 198.40,460.00">
        <lane id="top0A1_0" index="0" speed="13.89" length="136.00" shape="196.80,600.00 196.80,464.00"/>
    </edge>
    <edge id="top0A1.140.00" from="top0A1.140.00" to="A1" priority="-1" shape="201.60,460.00 201.60,400.00">
        <lane id="top0A1.140.00_0" index="0" speed="13.89" length="47.20" shape="196.80,456.00 196.80,408.80"/>
        <lane id="top0A1.140.00_1" index="1" speed="13.89" length="47.20" shape="200.00,456.00 200.00,408.80"/>
    </edge>
    <edge id="top1B1" from="top1" to="top1B1.140.00" priority="-1" shape="398.40,600.00 398.40,460.00">
        <lane id="top1B1_0" index="0" speed="13.89" length="136.00" shape="396.80,600.00 396.80,464.00"/>
    </edge>
    <edge id="top1B1.140.00" from="top1B1.140.00" to="B1" priority="-1" shape="401.60,460.00 401.60,400.00">
        <lane id="top1B1.140.00_0" index="0" speed="13.89" length="47.20" shape="396.80,456.00 396.80,408.80"/>
        <lane id="top1B1.140.00_1" index="1" speed="13.89" length="47.20" shape="400.00,456.00 400.00,408.80"/>
    </edge>
    <edge id="top2C1" from="top2" to="top2C1.140.00" priority="-1" shape="598.40,600.00 598.40,460.00">
        <lane id="top2C1_0" index="0" speed="13.89" length="136.00" shape="596.80,600.00 596.80,464.00"/>
    </edge>
    <edge id="top2C1.140.00" from="top2C1.140.00" to="C1" priority="-1" shape="601.60,460.00 601.60,400.00">
        <lane id="top2C1.140.00_0" index="0" speed="13.89" length="47.20" shape="596.80,456.00 596.80,408.80"/>
        <lane id="top2C1.140.00_1" index="1" speed="13.89" length="47.20" shape="600.00,456.00 600.00,408.80"/>
    </edge>

    <tlLogic id="A0" type="static" programID="0" offset="0">
        <phase duration="33" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yygrrryygrrr"/>
        <phase duration="6"  state="rrGrrrrrGrrr"/>
        <phase duration="3"  state="rryrrrrryrrr"/>
        <phase duration="33" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryygrrryyg"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="3"  state="rrrrryrrrrry"/>
    </tlLogic>
    <tlLogic id="A1" type="static" programID="0" offset="0">
        <phase duration="33" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yygrrryygrrr"/>
        <phase duration="6"  state="rrGrrrrrGrrr"/>
        <phase duration="3"  state="rryrrrrryrrr"/>
        <phase duration="33" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryygrrryyg"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="3"  state="rrrrryrrrrry"/>
    </tlLogic>
    <tlLogic id="B0" type="static" programID="0" offset="0">
        <phase duration="33" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yygrrryygrrr"/>
        <phase duration="6"  state="rrGrrrrrGrrr"/>
        <phase duration="3"  state="rryrrrrryrrr"/>
        <phase duration="33" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryygrrryyg"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="3"  state="rrrrryrrrrry"/>
    </tlLogic>
    <tlLogic id="B1" type="static" programID="0" offset="0">
        <phase duration="33" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yygrrryygrrr"/>
        <phase duration="6"  state="rrGrrrrrGrrr"/>
        <phase duration="3"  state="rryrrrrryrrr"/>
        <phase duration="33" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryygrrryyg"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="3"  state="rrrrryrrrrry"/>
    </tlLogic>
    <tlLogic id="C0" type="static" programID="0" offset="0">
        <phase duration="33" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yygrrryygrrr"/>
        <phase duration="6"  state="rrGrrrrrGrrr"/>
        <phase duration="3"  state="rryrrrrryrrr"/>
        <phase duration="33" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryygrrryyg"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="3"  state="rrrrryrrrrry"/>
    </tlLogic>
    <tlLogic id="C1" type="static" programID="0" offset="0">
        <phase duration="33" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yygrrryygrrr"/>
        <phase duration="6"  state="rrGrrrrrGrrr"/>
        <phase duration="3"  state="rryrrrrryrrr"/>
        <phase duration="33" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryygrrryyg"/>
        <phase duration="6"  state="rrrrrGrrrrrG"/>
        <phase duration="3"  state="rrrrryrrrrry"/>
    </tlLogic>

    <junction id="A0" type="traffic_light" x="200.00" y="200.00" incLanes="A1A0.140.00_0 A1A0.140.00_1 B0A0.140.00_0 B0A0.140.00_1 bottom0A0.140.00_0 bottom0A0.140.00_1 left0A0.140.00_0 left0A0.140.00_1" intLanes=":A0_0_0 :A0_1_0 :A0_12_0 :A0_3_0 :A0_4_0 :A0_13_0 :A0_6_0 :A0_7_0 :A0_14_0 :A0_9_0 :A0_10_0 :A0_15_0" shape="195.20,208.80 204.80,208.80 205.24,206.58 205.80,205.80 206.58,205.24 207.58,204.91 208.80,204.80 208.80,195.20 206.58,194.76 205.80,194.20 205.24,193.42 204.91,192.42 204.80,191.20 195.20,191.20 194.76,193.42 194.20,194.20 193.42,194.76 192.42,195.09 191.20,195.20 191.20,204.80 193.42,205.24 194.20,205.80 194.76,206.58 195.09,207.58">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="1"/>
    </junction>
    <junction id="A0A1.140.00" type="priority" x="200.00" y="340.00" incLanes="A0A1_0" intLanes=":A0A1.140.00_0_0 :A0A1.140.00_0_1" shape="198.40,344.00 204.80,344.00 204.80,336.00 201.60,336.00 200.77,339.03 199.23,340.97 198.64,342.21">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="A0B0.140.00" type="priority" x="340.00" y="200.00" incLanes="A0B0_0" intLanes=":A0B0.140.00_0_0 :A0B0.140.00_0_1" shape="344.00,201.60 344.00,195.20 336.00,195.20 336.00,198.40 339.03,199.23 340.97,200.77 342.21,201.36">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="A1" type="traffic_light" x="200.00" y="400.00" incLanes="top0A1.140.00_0 top0A1.140.00_1 B1A1.140.00_0 B1A1.140.00_1 A0A1.140.00_0 A0A1.140.00_1 left1A1.140.00_0 left1A1.140.00_1" intLanes=":A1_0_0 :A1_1_0 :A1_12_0 :A1_3_0 :A1_4_0 :A1_13_0 :A1_6_0 :A1_7_0 :A1_14_0 :A1_9_0 :A1_10_0 :A1_15_0" shape="195.20,408.80 204.80,408.80 205.24,406.58 205.80,405.80 206.58,405.24 207.58,404.91 208.80,404.80 208.80,395.20 206.58,394.76 205.80,394.20 205.24,393.42 204.91,392.42 204.80,391.20 195.20,391.20 194.76,393.42 194.20,394.20 193.42,394.76 192.42,395.09 191.20,395.20 191.20,404.80 193.42,405.24 194.20,405.80 194.76,406.58 195.09,407.58">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="1"/>
    </junction>
    <junction id="A1A0.140.00" type="priority" x="200.00" y="260.00" incLanes="A1A0_0" intLanes=":A1A0.140.00_0_0 :A1A0.140.00_0_1" shape="195.20,264.00 198.40,264.00 199.23,260.97 200.77,259.03 201.36,257.79 201.60,256.00 195.20,256.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="A1B1.140.00" type="priority" x="340.00" y="400.00" incLanes="A1B1_0" intLanes=":A1B1.140.00_0_0 :A1B1.140.00_0_1" shape="344.00,401.60 344.00,395.20 336.00,395.20 336.00,398.40 339.03,399.23 340.97,400.77 342.21,401.36">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="B0" type="traffic_light" x="400.00" y="200.00" incLanes="B1B0.140.00_0 B1B0.140.00_1 C0B0.140.00_0 C0B0.140.00_1 bottom1B0.140.00_0 bottom1B0.140.00_1 A0B0.140.00_0 A0B0.140.00_1" intLanes=":B0_0_0 :B0_1_0 :B0_12_0 :B0_3_0 :B0_4_0 :B0_13_0 :B0_6_0 :B0_7_0 :B0_14_0 :B0_9_0 :B0_10_0 :B0_15_0" shape="395.20,208.80 404.80,208.80 405.24,206.58 405.80,205.80 406.58,205.24 407.58,204.91 408.80,204.80 408.80,195.20 406.58,194.76 405.80,194.20 405.24,193.42 404.91,192.42 404.80,191.20 395.20,191.20 394.76,193.42 394.20,194.20 393.42,194.76 392.42,195.09 391.20,195.20 391.20,204.80 393.42,205.24 394.20,205.80 394.76,206.58 395.09,207.58">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="1"/>
    </junction>
    <junction id="B0A0.140.00" type="priority" x="260.00" y="200.00" incLanes="B0A0_0" intLanes=":B0A0.140.00_0_0 :B0A0.140.00_0_1" shape="264.00,204.80 264.00,201.60 260.97,200.77 259.03,199.23 257.79,198.64 256.00,198.40 256.00,204.80">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="B0B1.140.00" type="priority" x="400.00" y="340.00" incLanes="B0B1_0" intLanes=":B0B1.140.00_0_0 :B0B1.140.00_0_1" shape="398.40,344.00 404.80,344.00 404.80,336.00 401.60,336.00 400.77,339.03 399.23,340.97 398.64,342.21">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="B0C0.140.00" type="priority" x="540.00" y="200.00" incLanes="B0C0_0" intLanes=":B0C0.140.00_0_0 :B0C0.140.00_0_1" shape="544.00,201.60 544.00,195.20 536.00,195.20 536.00,198.40 539.03,199.23 540.97,200.77 542.21,201.36">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="B1" type="traffic_light" x="400.00" y="400.00" incLanes="top1B1.140.00_0 top1B1.140.00_1 C1B1.140.00_0 C1B1.140.00_1 B0B1.140.00_0 B0B1.140.00_1 A1B1.140.00_0 A1B1.140.00_1" intLanes=":B1_0_0 :B1_1_0 :B1_12_0 :B1_3_0 :B1_4_0 :B1_13_0 :B1_6_0 :B1_7_0 :B1_14_0 :B1_9_0 :B1_10_0 :B1_15_0" shape="395.20,408.80 404.80,408.80 405.24,406.58 405.80,405.80 406.58,405.24 407.58,404.91 408.80,404.80 408.80,395.20 406.58,394.76 405.80,394.20 405.24,393.42 404.91,392.42 404.80,391.20 395.20,391.20 394.76,393.42 394.20,394.20 393.42,394.76 392.42,395.09 391.20,395.20 391.20,404.80 393.42,405.24 394.20,405.80 394.76,406.58 395.09,407.58">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="1"/>
    </junction>
    <junction id="B1A1.140.00" type="priority" x="260.00" y="400.00" incLanes="B1A1_0" intLanes=":B1A1.140.00_0_0 :B1A1.140.00_0_1" shape="264.00,404.80 264.00,401.60 260.97,400.77 259.03,399.23 257.79,398.64 256.00,398.40 256.00,404.80">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="B1B0.140.00" type="priority" x="400.00" y="260.00" incLanes="B1B0_0" intLanes=":B1B0.140.00_0_0 :B1B0.140.00_0_1" shape="395.20,264.00 398.40,264.00 399.23,260.97 400.77,259.03 401.36,257.79 401.60,256.00 395.20,256.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="B1C1.140.00" type="priority" x="540.00" y="400.00" incLanes="B1C1_0" intLanes=":B1C1.140.00_0_0 :B1C1.140.00_0_1" shape="544.00,401.60 544.00,395.20 536.00,395.20 536.00,398.40 539.03,399.23 540.97,400.77 542.21,401.36">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="C0" type="traffic_light" x="600.00" y="200.00" incLanes="C1C0.140.00_0 C1C0.140.00_1 right0C0.140.00_0 right0C0.140.00_1 bottom2C0.140.00_0 bottom2C0.140.00_1 B0C0.140.00_0 B0C0.140.00_1" intLanes=":C0_0_0 :C0_1_0 :C0_12_0 :C0_3_0 :C0_4_0 :C0_13_0 :C0_6_0 :C0_7_0 :C0_14_0 :C0_9_0 :C0_10_0 :C0_15_0" shape="595.20,208.80 604.80,208.80 605.24,206.58 605.80,205.80 606.58,205.24 607.58,204.91 608.80,204.80 608.80,195.20 606.58,194.76 605.80,194.20 605.24,193.42 604.91,192.42 604.80,191.20 595.20,191.20 594.76,193.42 594.20,194.20 593.42,194.76 592.42,195.09 591.20,195.20 591.20,204.80 593.42,205.24 594.20,205.80 594.76,206.58 595.09,207.58">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="1"/>
    </junction>
    <junction id="C0B0.140.00" type="priority" x="460.00" y="200.00" incLanes="C0B0_0" intLanes=":C0B0.140.00_0_0 :C0B0.140.00_0_1" shape="464.00,204.80 464.00,201.60 460.97,200.77 459.03,199.23 457.79,198.64 456.00,198.40 456.00,204.80">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="C0C1.140.00" type="priority" x="600.00" y="340.00" incLanes="C0C1_0" intLanes=":C0C1.140.00_0_0 :C0C1.140.00_0_1" shape="598.40,344.00 604.80,344.00 604.80,336.00 601.60,336.00 600.77,339.03 599.23,340.97 598.64,342.21">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="C1" type="traffic_light" x="600.00" y="400.00" incLanes="top2C1.140.00_0 top2C1.140.00_1 right1C1.140.00_0 right1C1.140.00_1 C0C1.140.00_0 C0C1.140.00_1 B1C1.140.00_0 B1C1.140.00_1" intLanes=":C1_0_0 :C1_1_0 :C1_12_0 :C1_3_0 :C1_4_0 :C1_13_0 :C1_6_0 :C1_7_0 :C1_14_0 :C1_9_0 :C1_10_0 :C1_15_0" shape="595.20,408.80 604.80,408.80 605.24,406.58 605.80,405.80 606.58,405.24 607.58,404.91 608.80,404.80 608.80,395.20 606.58,394.76 605.80,394.20 605.24,393.42 604.91,392.42 604.80,391.20 595.20,391.20 594.76,393.42 594.20,394.20 593.42,394.76 592.42,395.09 591.20,395.20 591.20,404.80 593.42,405.24 594.20,405.80 594.76,406.58 595.09,407.58">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110011110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="011110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100011" foes="110000110011" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110011110" foes="000110011110" cont="1"/>
    </junction>
    <junction id="C1B1.140.00" type="priority" x="460.00" y="400.00" incLanes="C1B1_0" intLanes=":C1B1.140.00_0_0 :C1B1.140.00_0_1" shape="464.00,404.80 464.00,401.60 460.97,400.77 459.03,399.23 457.79,398.64 456.00,398.40 456.00,404.80">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="C1C0.140.00" type="priority" x="600.00" y="260.00" incLanes="C1C0_0" intLanes=":C1C0.140.00_0_0 :C1C0.140.00_0_1" shape="595.20,264.00 598.40,264.00 599.23,260.97 600.77,259.03 601.36,257.79 601.60,256.00 595.20,256.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="bottom0" type="dead_end" x="200.00" y="0.00" incLanes="A0bottom0_0" intLanes="" shape="201.60,0.00 195.20,0.00 198.40,0.00" fringe="outer"/>
    <junction id="bottom0A0.140.00" type="priority" x="200.00" y="140.00" incLanes="bottom0A0_0" intLanes=":bottom0A0.140.00_0_0 :bottom0A0.140.00_0_1" shape="198.40,144.00 204.80,144.00 204.80,136.00 201.60,136.00 200.77,139.03 199.23,140.97 198.64,142.21">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="bottom1" type="dead_end" x="400.00" y="0.00" incLanes="B0bottom1_0" intLanes="" shape="401.60,0.00 395.20,0.00 398.40,0.00" fringe="outer"/>
    <junction id="bottom1B0.140.00" type="priority" x="400.00" y="140.00" incLanes="bottom1B0_0" intLanes=":bottom1B0.140.00_0_0 :bottom1B0.140.00_0_1" shape="398.40,144.00 404.80,144.00 404.80,136.00 401.60,136.00 400.77,139.03 399.23,140.97 398.64,142.21">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="bottom2" type="dead_end" x="600.00" y="0.00" incLanes="C0bottom2_0" intLanes="" shape="601.60,0.00 595.20,0.00 598.40,0.00" fringe="outer"/>
    <junction id="bottom2C0.140.00" type="priority" x="600.00" y="140.00" incLanes="bottom2C0_0" intLanes=":bottom2C0.140.00_0_0 :bottom2C0.140.00_0_1" shape="598.40,144.00 604.80,144.00 604.80,136.00 601.60,136.00 600.77,139.03 599.23,140.97 598.64,142.21">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="left0" type="dead_end" x="0.00" y="200.00" incLanes="A0left0_0" intLanes="" shape="0.00,198.40 0.00,204.80 0.00,201.60" fringe="outer"/>
    <junction id="left0A0.140.00" type="priority" x="140.00" y="200.00" incLanes="left0A0_0" intLanes=":left0A0.140.00_0_0 :left0A0.140.00_0_1" shape="144.00,201.60 144.00,195.20 136.00,195.20 136.00,198.40 139.03,199.23 140.97,200.77 142.21,201.36">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="left1" type="dead_end" x="0.00" y="400.00" incLanes="A1left1_0" intLanes="" shape="0.00,398.40 0.00,404.80 0.00,401.60" fringe="outer"/>
    <junction id="left1A1.140.00" type="priority" x="140.00" y="400.00" incLanes="left1A1_0" intLanes=":left1A1.140.00_0_0 :left1A1.140.00_0_1" shape="144.00,401.60 144.00,395.20 136.00,395.20 136.00,398.40 139.03,399.23 140.97,400.77 142.21,401.36">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="right0" type="dead_end" x="800.00" y="200.00" incLanes="C0right0_0" intLanes="" shape="800.00,201.60 800.00,195.20 800.00,198.40" fringe="outer"/>
    <junction id="right0C0.140.00" type="priority" x="660.00" y="200.00" incLanes="right0C0_0" intLanes=":right0C0.140.00_0_0 :right0C0.140.00_0_1" shape="664.00,204.80 664.00,201.60 660.97,200.77 659.03,199.23 657.79,198.64 656.00,198.40 656.00,204.80">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="right1" type="dead_end" x="800.00" y="400.00" incLanes="C1right1_0" intLanes="" shape="800.00,401.60 800.00,395.20 800.00,398.40" fringe="outer"/>
    <junction id="right1C1.140.00" type="priority" x="660.00" y="400.00" incLanes="right1C1_0" intLanes=":right1C1.140.00_0_0 :right1C1.140.00_0_1" shape="664.00,404.80 664.00,401.60 660.97,400.77 659.03,399.23 657.79,398.64 656.00,398.40 656.00,404.80">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="top0" type="dead_end" x="200.00" y="600.00" incLanes="A1top0_0" intLanes="" shape="198.40,600.00 204.80,600.00 201.60,600.00" fringe="outer"/>
    <junction id="top0A1.140.00" type="priority" x="200.00" y="460.00" incLanes="top0A1_0" intLanes=":top0A1.140.00_0_0 :top0A1.140.00_0_1" shape="195.20,464.00 198.40,464.00 199.23,460.97 200.77,459.03 201.36,457.79 201.60,456.00 195.20,456.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="top1" type="dead_end" x="400.00" y="600.00" incLanes="B1top1_0" intLanes="" shape="398.40,600.00 404.80,600.00 401.60,600.00" fringe="outer"/>
    <junction id="top1B1.140.00" type="priority" x="400.00" y="460.00" incLanes="top1B1_0" intLanes=":top1B1.140.00_0_0 :top1B1.140.00_0_1" shape="395.20,464.00 398.40,464.00 399.23,460.97 400.77,459.03 401.36,457.79 401.60,456.00 395.20,456.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="top2" type="dead_end" x="600.00" y="600.00" incLanes="C1top2_0" intLanes="" shape="598.40,600.00 604.80,600.00 601.60,600.00" fringe="outer"/>
    <junction id="top2C1.140.00" type="priority" x="600.00" y="460.00" incLanes="top2C1_0" intLanes=":top2C1.140.00_0_0 :top2C1.140.00_0_1" shape="595.20,464.00 598.40,464.00 599.23,460.97 600.77,459.03 601.36,457.79 601.60,456.00 595.20,456.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>

    <junction id=":A0_12_0" type="internal" x="200.66" y="203.29" incLanes=":A0_2_0 bottom0A0.140.00_0" intLanes=":A0_4_0 :A0_5_0 :A0_6_0 :A0_7_0 :A0_10_0 :A0_11_0"/>
    <junction id=":A0_13_0" type="internal" x="203.29" y="199.34" incLanes=":A0_5_0 left0A0.140.00_0" intLanes=":A0_1_0 :A0_2_0 :A0_7_0 :A0_8_0 :A0_9_0 :A0_10_0"/>
    <junction id=":A0_14_0" type="internal" x="199.34" y="196.71" incLanes=":A0_8_0 A1A0.140.00_0" intLanes=":A0_0_0 :A0_1_0 :A0_4_0 :A0_5_0 :A0_10_0 :A0_11_0"/>
    <junction id=":A0_15_0" type="internal" x="196.71" y="200.66" incLanes=":A0_11_0 B0A0.140.00_0" intLanes=":A0_1_0 :A0_2_0 :A0_3_0 :A0_4_0 :A0_7_0 :A0_8_0"/>
    <junction id=":A1_12_0" type="internal" x="200.66" y="403.29" incLanes=":A1_2_0 A0A1.140.00_0" intLanes=":A1_4_0 :A1_5_0 :A1_6_0 :A1_7_0 :A1_10_0 :A1_11_0"/>
    <junction id=":A1_13_0" type="internal" x="203.29" y="399.34" incLanes=":A1_5_0 left1A1.140.00_0" intLanes=":A1_1_0 :A1_2_0 :A1_7_0 :A1_8_0 :A1_9_0 :A1_10_0"/>
    <junction id=":A1_14_0" type="internal" x="199.34" y="396.71" incLanes=":A1_8_0 top0A1.140.00_0" intLanes=":A1_0_0 :A1_1_0 :A1_4_0 :A1_5_0 :A1_10_0 :A1_11_0"/>
    <junction id=":A1_15_0" type="internal" x="196.71" y="400.66" incLanes=":A1_11_0 B1A1.140.00_0" intLanes=":A1_1_0 :A1_2_0 :A1_3_0 :A1_4_0 :A1_7_0 :A1_8_0"/>
    <junction id=":B0_12_0" type="internal" x="400.66" y="203.29" incLanes=":B0_2_0 bottom1B0.140.00_0" intLanes=":B0_4_0 :B0_5_0 :B0_6_0 :B0_7_0 :B0_10_0 :B0_11_0"/>
    <junction id=":B0_13_0" type="internal" x="403.29" y="199.34" incLanes=":B0_5_0 A0B0.140.00_0" intLanes=":B0_1_0 :B0_2_0 :B0_7_0 :B0_8_0 :B0_9_0 :B0_10_0"/>
    <junction id=":B0_14_0" type="internal" x="399.34" y="196.71" incLanes=":B0_8_0 B1B0.140.00_0" intLanes=":B0_0_0 :B0_1_0 :B0_4_0 :B0_5_0 :B0_10_0 :B0_11_0"/>
    <junction id=":B0_15_0" type="internal" x="396.71" y="200.66" incLanes=":B0_11_0 C0B0.140.00_0" intLanes=":B0_1_0 :B0_2_0 :B0_3_0 :B0_4_0 :B0_7_0 :B0_8_0"/>
    <junction id=":B1_12_0" type="internal" x="400.66" y="403.29" incLanes=":B1_2_0 B0B1.140.00_0" intLanes=":B1_4_0 :B1_5_0 :B1_6_0 :B1_7_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_13_0" type="internal" x="403.29" y="399.34" incLanes=":B1_5_0 A1B1.140.00_0" intLanes=":B1_1_0 :B1_2_0 :B1_7_0 :B1_8_0 :B1_9_0 :B1_10_0"/>
    <junction id=":B1_14_0" type="internal" x="399.34" y="396.71" incLanes=":B1_8_0 top1B1.140.00_0" intLanes=":B1_0_0 :B1_1_0 :B1_4_0 :B1_5_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_15_0" type="internal" x="396.71" y="400.66" incLanes=":B1_11_0 C1B1.140.00_0" intLanes=":B1_1_0 :B1_2_0 :B1_3_0 :B1_4_0 :B1_7_0 :B1_8_0"/>
    <junction id=":C0_12_0" type="internal" x="600.66" y="203.29" incLanes=":C0_2_0 bottom2C0.140.00_0" intLanes=":C0_4_0 :C0_5_0 :C0_6_0 :C0_7_0 :C0_10_0 :C0_11_0"/>
    <junction id=":C0_13_0" type="internal" x="603.29" y="199.34" incLanes=":C0_5_0 B0C0.140.00_0" intLanes=":C0_1_0 :C0_2_0 :C0_7_0 :C0_8_0 :C0_9_0 :C0_10_0"/>
    <junction id=":C0_14_0" type="internal" x="599.34" y="196.71" incLanes=":C0_8_0 C1C0.140.00_0" intLanes=":C0_0_0 :C0_1_0 :C0_4_0 :C0_5_0 :C0_10_0 :C0_11_0"/>
    <junction id=":C0_15_0" type="internal" x="596.71" y="200.66" incLanes=":C0_11_0 right0C0.140.00_0" intLanes=":C0_1_0 :C0_2_0 :C0_3_0 :C0_4_0 :C0_7_0 :C0_8_0"/>
    <junction id=":C1_12_0" type="internal" x="600.66" y="403.29" incLanes=":C1_2_0 C0C1.140.00_0" intLanes=":C1_4_0 :C1_5_0 :C1_6_0 :C1_7_0 :C1_10_0 :C1_11_0"/>
    <junction id=":C1_13_0" type="internal" x="603.29" y="399.34" incLanes=":C1_5_0 B1C1.140.00_0" intLanes=":C1_1_0 :C1_2_0 :C1_7_0 :C1_8_0 :C1_9_0 :C1_10_0"/>
    <junction id=":C1_14_0" type="internal" x="599.34" y="396.71" incLanes=":C1_8_0 top2C1.140.00_0" intLanes=":C1_0_0 :C1_1_0 :C1_4_0 :C1_5_0 :C1_10_0 :C1_11_0"/>
    <junction id=":C1_15_0" type="internal" x="596.71" y="400.66" incLanes=":C1_11_0 right1C1.140.00_0" intLanes=":C1_1_0 :C1_2_0 :C1_3_0 :C1_4_0 :C1_7_0 :C1_8_0"/>

    <connection from="A0A1" to="A0A1.140.00" fromLane="0" toLane="0" via=":A0A1.140.00_0_0" dir="s" state="M"/>
    <connection from="A0A1" to="A0A1.140.00" fromLane="0" toLane="1" via=":A0A1.140.00_0_1" dir="s" state="M"/>
    <connection from="A0A1.140.00" to="A1B1" fromLane="0" toLane="0" via=":A1_6_0" tl="A1" linkIndex="6" dir="r" state="O"/>
    <connection from="A0A1.140.00" to="A1top0" fromLane="0" toLane="0" via=":A1_7_0" tl="A1" linkIndex="7" dir="s" state="O"/>
    <connection from="A0A1.140.00" to="A1left1" fromLane="1" toLane="0" via=":A1_8_0" tl="A1" linkIndex="8" dir="l" state="o"/>
    <connection from="A0B0" to="A0B0.140.00" fromLane="0" toLane="0" via=":A0B0.140.00_0_0" dir="s" state="M"/>
    <connection from="A0B0" to="A0B0.140.00" fromLane="0" toLane="1" via=":A0B0.140.00_0_1" dir="s" state="M"/>
    <connection from="A0B0.140.00" to="B0bottom1" fromLane="0" toLane="0" via=":B0_9_0" tl="B0" linkIndex="9" dir="r" state="o"/>
    <connection from="A0B0.140.00" to="B0C0" fromLane="0" toLane="0" via=":B0_10_0" tl="B0" linkIndex="10" dir="s" state="o"/>
    <connection from="A0B0.140.00" to="B0B1" fromLane="1" toLane="0" via=":B0_11_0" tl="B0" linkIndex="11" dir="l" state="o"/>
    <connection from="A1A0" to="A1A0.140.00" fromLane="0" toLane="0" via=":A1A0.140.00_0_0" dir="s" state="M"/>
    <connection from="A1A0" to="A1A0.140.00" fromLane="0" toLane="1" via=":A1A0.140.00_0_1" dir="s" state="M"/>
    <connection from="A1A0.140.00" to="A0left0" fromLane="0" toLane="0" via=":A0_0_0" tl="A0" linkIndex="0" dir="r" state="O"/>
    <connection from="A1A0.140.00" to="A0bottom0" fromLane="0" toLane="0" via=":A0_1_0" tl="A0" linkIndex="1" dir="s" state="O"/>
    <connection from="A1A0.140.00" to="A0B0" fromLane="1" toLane="0" via=":A0_2_0" tl="A0" linkIndex="2" dir="l" state="o"/>
    <connection from="A1B1" to="A1B1.140.00" fromLane="0" toLane="0" via=":A1B1.140.00_0_0" dir="s" state="M"/>
    <connection from="A1B1" to="A1B1.140.00" fromLane="0" toLane="1" via=":A1B1.140.00_0_1" dir="s" state="M"/>
    <connection from="A1B1.140.00" to="B1B0" fromLane="0" toLane="0" via=":B1_9_0" tl="B1" linkIndex="9" dir="r" state="o"/>
    <connection from="A1B1.140.00" to="B1C1" fromLane="0" toLane="0" via=":B1_10_0" tl="B1" linkIndex="10" dir="s" state="o"/>
    <connection from="A1B1.140.00" to="B1top1" fromLane="1" toLane="0" via=":B1_11_0" tl="B1" linkIndex="11" dir="l" state="o"/>
    <connection from="B0A0" to="B0A0.140.00" fromLane="0" toLane="0" via=":B0A0.140.00_0_0" dir="s" state="M"/>
    <connection from="B0A0" to="B0A0.140.00" fromLane="0" toLane="1" via=":B0A0.140.00_0_1" dir="s" state="M"/>
    <connection from="B0A0.140.00" to="A0A1" fromLane="0" toLane="0" via=":A0_3_0" tl="A0" linkIndex="3" dir="r" state="o"/>
    <connection from="B0A0.140.00" to="A0left0" fromLane="0" toLane="0" via=":A0_4_0" tl="A0" linkIndex="4" dir="s" state="o"/>
    <connection from="B0A0.140.00" to="A0bottom0" fromLane="1" toLane="0" via=":A0_5_0" tl="A0" linkIndex="5" dir="l" state="o"/>
    <connection from="B0B1" to="B0B1.140.00" fromLane="0" toLane="0" via=":B0B1.140.00_0_0" dir="s" state="M"/>
    <connection from="B0B1" to="B0B1.140.00" fromLane="0" toLane="1" via=":B0B1.140.00_0_1" dir="s" state="M"/>
    <connection from="B0B1.140.00" to="B1C1" fromLane="0" toLane="0" via=":B1_6_0" tl="B1" linkIndex="6" dir="r" state="O"/>
    <connection from="B0B1.140.00" to="B1top1" fromLane="0" toLane="0" via=":B1_7_0" tl="B1" linkIndex="7" dir="s" state="O"/>
    <connection from="B0B1.140.00" to="B1A1" fromLane="1" toLane="0" via=":B1_8_0" tl="B1" linkIndex="8" dir="l" state="o"/>
    <connection from="B0C0" to="B0C0.140.00" fromLane="0" toLane="0" via=":B0C0.140.00_0_0" dir="s" state="M"/>
    <connection from="B0C0" to="B0C0.140.00" fromLane="0" toLane="1" via=":B0C0.140.00_0_1" dir="s" state="M"/>
    <connection from="B0C0.140.00" to="C0bottom2" fromLane="0" toLane="0" via=":C0_9_0" tl="C0" linkIndex="9" dir="r" state="o"/>
    <connection from="B0C0.140.00" to="C0right0" fromLane="0" toLane="0" via=":C0_10_0" tl="C0" linkIndex="10" dir="s" state="o"/>
    <connection from="B0C0.140.00" to="C0C1" fromLane="1" toLane="0" via=":C0_11_0" tl="C0" linkIndex="11" dir="l" state="o"/>
    <connection from="B1A1" to="B1A1.140.00" fromLane="0" toLane="0" via=":B1A1.140.00_0_0" dir="s" state="M"/>
    <connection from="B1A1" to="B1A1.140.00" fromLane="0" toLane="1" via=":B1A1.140.00_0_1" dir="s" state="M"/>
    <connection from="B1A1.140.00" to="A1top0" fromLane="0" toLane="0" via=":A1_3_0" tl="A1" linkIndex="3" dir="r" state="o"/>
    <connection from="B1A1.140.00" to="A1left1" fromLane="0" toLane="0" via=":A1_4_0" tl="A1" linkIndex="4" dir="s" state="o"/>
    <connection from="B1A1.140.00" to="A1A0" fromLane="1" toLane="0" via=":A1_5_0" tl="A1" linkIndex="5" dir="l" state="o"/>
    <connection from="B1B0" to="B1B0.140.00" fromLane="0" toLane="0" via=":B1B0.140.00_0_0" dir="s" state="M"/>
    <connection from="B1B0" to="B1B0.140.00" fromLane="0" toLane="1" via=":B1B0.140.00_0_1" dir="s" state="M"/>
    <connection from="B1B0.140.00" to="B0A0" fromLane="0" toLane="0" via=":B0_0_0" tl="B0" linkIndex="0" dir="r" state="O"/>
    <connection from="B1B0.140.00" to="B0bottom1" fromLane="0" toLane="0" via=":B0_1_0" tl="B0" linkIndex="1" dir="s" state="O"/>
    <connection from="B1B0.140.00" to="B0C0" fromLane="1" toLane="0" via=":B0_2_0" tl="B0" linkIndex="2" dir="l" state="o"/>
    <connection from="B1C1" to="B1C1.140.00" fromLane="0" toLane="0" via=":B1C1.140.00_0_0" dir="s" state="M"/>
    <connection from="B1C1" to="B1C1.140.00" fromLane="0" toLane="1" via=":B1C1.140.00_0_1" dir="s" state="M"/>
    <connection from="B1C1.140.00" to="C1C0" fromLane="0" toLane="0" via=":C1_9_0" tl="C1" linkIndex="9" dir="r" state="o"/>
    <connection from="B1C1.140.00" to="C1right1" fromLane="0" toLane="0" via=":C1_10_0" tl="C1" linkIndex="10" dir="s" state="o"/>
    <connection from="B1C1.140.00" to="C1top2" fromLane="1" toLane="0" via=":C1_11_0" tl="C1" linkIndex="11" dir="l" state="o"/>
    <connection from="C0B0" to="C0B0.140.00" fromLane="0" toLane="0" via=":C0B0.140.00_0_0" dir="s" state="M"/>
    <connection from="C0B0" to="C0B0.140.00" fromLane="0" toLane="1" via=":C0B0.140.00_0_1" dir="s" state="M"/>
    <connection from="C0B0.140.00" to="B0B1" fromLane="0" toLane="0" via=":B0_3_0" tl="B0" linkIndex="3" dir="r" state="o"/>
    <connection from="C0B0.140.00" to="B0A0" fromLane="0" toLane="0" via=":B0_4_0" tl="B0" linkIndex="4" dir="s" state="o"/>
    <connection from="C0B0.140.00" to="B0bottom1" fromLane="1" toLane="0" via=":B0_5_0" tl="B0" linkIndex="5" dir="l" state="o"/>
    <connection from="C0C1" to="C0C1.140.00" fromLane="0" toLane="0" via=":C0C1.140.00_0_0" dir="s" state="M"/>
    <connection from="C0C1" to="C0C1.140.00" fromLane="0" toLane="1" via=":C0C1.140.00_0_1" dir="s" state="M"/>
    <connection from="C0C1.140.00" to="C1right1" fromLane="0" toLane="0" via=":C1_6_0" tl="C1" linkIndex="6" dir="r" state="O"/>
    <connection from="C0C1.140.00" to="C1top2" fromLane="0" toLane="0" via=":C1_7_0" tl="C1" linkIndex="7" dir="s" state="O"/>
    <connection from="C0C1.140.00" to="C1B1" fromLane="1" toLane="0" via=":C1_8_0" tl="C1" linkIndex="8" dir="l" state="o"/>
    <connection from="C1B1" to="C1B1.140.00" fromLane="0" toLane="0" via=":C1B1.140.00_0_0" dir="s" state="M"/>
    <connection from="C1B1" to="C1B1.140.00" fromLane="0" toLane="1" via=":C1B1.140.00_0_1" dir="s" state="M"/>
    <connection from="C1B1.140.00" to="B1top1" fromLane="0" toLane="0" via=":B1_3_0" tl="B1" linkIndex="3" dir="r" state="o"/>
    <connection from="C1B1.140.00" to="B1A1" fromLane="0" toLane="0" via=":B1_4_0" tl="B1" linkIndex="4" dir="s" state="o"/>
    <connection from="C1B1.140.00" to="B1B0" fromLane="1" toLane="0" via=":B1_5_0" tl="B1" linkIndex="5" dir="l" state="o"/>
    <connection from="C1C0" to="C1C0.140.00" fromLane="0" toLane="0" via=":C1C0.140.00_0_0" dir="s" state="M"/>
    <connection from="C1C0" to="C1C0.140.00" fromLane="0" toLane="1" via=":C1C0.140.00_0_1" dir="s" state="M"/>
    <connection from="C1C0.140.00" to="C0B0" fromLane="0" toLane="0" via=":C0_0_0" tl="C0" linkIndex="0" dir="r" state="O"/>
    <connection from="C1C0.140.00" to="C0bottom2" fromLane="0" toLane="0" via=":C0_1_0" tl="C0" linkIndex="1" dir="s" state="O"/>
    <connection from="C1C0.140.00" to="C0right0" fromLane="1" toLane="0" via=":C0_2_0" tl="C0" linkIndex="2" dir="l" state="o"/>
    <connection from="bottom0A0" to="bottom0A0.140.00" fromLane="0" toLane="0" via=":bottom0A0.140.00_0_0" dir="s" state="M"/>
    <connection from="bottom0A0" to="bottom0A0.140.00" fromLane="0" toLane="1" via=":bottom0A0.140.00_0_1" dir="s" state="M"/>
    <connection from="bottom0A0.140.00" to="A0B0" fromLane="0" toLane="0" via=":A0_6_0" tl="A0" linkIndex="6" dir="r" state="O"/>
    <connection from="bottom0A0.140.00" to="A0A1" fromLane="0" toLane="0" via=":A0_7_0" tl="A0" linkIndex="7" dir="s" state="O"/>
    <connection from="bottom0A0.140.00" to="A0left0" fromLane="1" toLane="0" via=":A0_8_0" tl="A0" linkIndex="8" dir="l" state="o"/>
    <connection from="bottom1B0" to="bottom1B0.140.00" fromLane="0" toLane="0" via=":bottom1B0.140.00_0_0" dir="s" state="M"/>
    <connection from="bottom1B0" to="bottom1B0.140.00" fromLane="0" toLane="1" via=":bottom1B0.140.00_0_1" dir="s" state="M"/>
    <connection from="bottom1B0.140.00" to="B0C0" fromLane="0" toLane="0" via=":B0_6_0" tl="B0" linkIndex="6" dir="r" state="O"/>
    <connection from="bottom1B0.140.00" to="B0B1" fromLane="0" toLane="0" via=":B0_7_0" tl="B0" linkIndex="7" dir="s" state="O"/>
    <connection from="bottom1B0.140.00" to="B0A0" fromLane="1" toLane="0" via=":B0_8_0" tl="B0" linkIndex="8" dir="l" state="o"/>
    <connection from="bottom2C0" to="bottom2C0.140.00" fromLane="0" toLane="0" via=":bottom2C0.140.00_0_0" dir="s" state="M"/>
    <connection from="bottom2C0" to="bottom2C0.140.00" fromLane="0" toLane="1" via=":bottom2C0.140.00_0_1" dir="s" state="M"/>
    <connection from="bottom2C0.140.00" to="C0right0" fromLane="0" toLane="0" via=":C0_6_0" tl="C0" linkIndex="6" dir="r" state="O"/>
    <connection from="bottom2C0.140.00" to="C0C1" fromLane="0" toLane="0" via=":C0_7_0" tl="C0" linkIndex="7" dir="s" state="O"/>
    <connection from="bottom2C0.140.00" to="C0B0" fromLane="1" toLane="0" via=":C0_8_0" tl="C0" linkIndex="8" dir="l" state="o"/>
    <connection from="left0A0" to="left0A0.140.00" fromLane="0" toLane="0" via=":left0A0.140.00_0_0" dir="s" state="M"/>
    <connection from="left0A0" to="left0A0.140.00" fromLane="0" toLane="1" via=":left0A0.140.00_0_1" dir="s" state="M"/>
    <connection from="left0A0.140.00" to="A0bottom0" fromLane="0" toLane="0" via=":A0_9_0" tl="A0" linkIndex="9" dir="r" state="o"/>
    <connection from="left0A0.140.00" to="A0B0" fromLane="0" toLane="0" via=":A0_10_0" tl="A0" linkIndex="10" dir="s" state="o"/>
    <connection from="left0A0.140.00" to="A0A1" fromLane="1" toLane="0" via=":A0_11_0" tl="A0" linkIndex="11" dir="l" state="o"/>
    <connection from="left1A1" to="left1A1.140.00" fromLane="0" toLane="0" via=":left1A1.140.00_0_0" dir="s" state="M"/>
    <connection from="left1A1" to="left1A1.140.00" fromLane="0" toLane="1" via=":left1A1.140.00_0_1" dir="s" state="M"/>
    <connection from="left1A1.140.00" to="A1A0" fromLane="0" toLane="0" via=":A1_9_0" tl="A1" linkIndex="9" dir="r" state="o"/>
    <connection from="left1A1.140.00" to="A1B1" fromLane="0" toLane="0" via=":A1_10_0" tl="A1" linkIndex="10" dir="s" state="o"/>
    <connection from="left1A1.140.00" to="A1top0" fromLane="1" toLane="0" via=":A1_11_0" tl="A1" linkIndex="11" dir="l" state="o"/>
    <connection from="right0C0" to="right0C0.140.00" fromLane="0" toLane="0" via=":right0C0.140.00_0_0" dir="s" state="M"/>
    <connection from="right0C0" to="right0C0.140.00" fromLane="0" toLane="1" via=":right0C0.140.00_0_1" dir="s" state="M"/>
    <connection from="right0C0.140.00" to="C0C1" fromLane="0" toLane="0" via=":C0_3_0" tl="C0" linkIndex="3" dir="r" state="o"/>
    <connection from="right0C0.140.00" to="C0B0" fromLane="0" toLane="0" via=":C0_4_0" tl="C0" linkIndex="4" dir="s" state="o"/>
    <connection from="right0C0.140.00" to="C0bottom2" fromLane="1" toLane="0" via=":C0_5_0" tl="C0" linkIndex="5" dir="l" state="o"/>
    <connection from="right1C1" to="right1C1.140.00" fromLane="0" toLane="0" via=":right1C1.140.00_0_0" dir="s" state="M"/>
    <connection from="right1C1" to="right1C1.140.00" fromLane="0" toLane="1" via=":right1C1.140.00_0_1" dir="s" state="M"/>
    <connection from="right1C1.140.00" to="C1top2" fromLane="0" toLane="0" via=":C1_3_0" tl="C1" linkIndex="3" dir="r" state="o"/>
    <connection from="right1C1.140.00" to="C1B1" fromLane="0" toLane="0" via=":C1_4_0" tl="C1" linkIndex="4" dir="s" state="o"/>
    <connection from="right1C1.140.00" to="C1C0" fromLane="1" toLane="0" via=":C1_5_0" tl="C1" linkIndex="5" dir="l" state="o"/>
    <connection from="top0A1" to="top0A1.140.00" fromLane="0" toLane="0" via=":top0A1.140.00_0_0" dir="s" state="M"/>
    <connection from="top0A1" to="top0A1.140.00" fromLane="0" toLane="1" via=":top0A1.140.00_0_1" dir="s" state="M"/>
    <connection from="top0A1.140.00" to="A1left1" fromLane="0" toLane="0" via=":A1_0_0" tl="A1" linkIndex="0" dir="r" state="O"/>
    <connection from="top0A1.140.00" to="A1A0" fromLane="0" toLane="0" via=":A1_1_0" tl="A1" linkIndex="1" dir="s" state="O"/>
    <connection from="top0A1.140.00" to="A1B1" fromLane="1" toLane="0" via=":A1_2_0" tl="A1" linkIndex="2" dir="l" state="o"/>
    <connection from="top1B1" to="top1B1.140.00" fromLane="0" toLane="0" via=":top1B1.140.00_0_0" dir="s" state="M"/>
    <connection from="top1B1" to="top1B1.140.00" fromLane="0" toLane="1" via=":top1B1.140.00_0_1" dir="s" state="M"/>
    <connection from="top1B1.140.00" to="B1A1" fromLane="0" toLane="0" via=":B1_0_0" tl="B1" linkIndex="0" dir="r" state="O"/>
    <connection from="top1B1.140.00" to="B1B0" fromLane="0" toLane="0" via=":B1_1_0" tl="B1" linkIndex="1" dir="s" state="O"/>
    <connection from="top1B1.140.00" to="B1C1" fromLane="1" toLane="0" via=":B1_2_0" tl="B1" linkIndex="2" dir="l" state="o"/>
    <connection from="top2C1" to="top2C1.140.00" fromLane="0" toLane="0" via=":top2C1.140.00_0_0" dir="s" state="M"/>
    <connection from="top2C1" to="top2C1.140.00" fromLane="0" toLane="1" via=":top2C1.140.00_0_1" dir="s" state="M"/>
    <connection from="top2C1.140.00" to="C1B1" fromLane="0" toLane="0" via=":C1_0_0" tl="C1" linkIndex="0" dir="r" state="O"/>
    <connection from="top2C1.140.00" to="C1C0" fromLane="0" toLane="0" via=":C1_1_0" tl="C1" linkIndex="1" dir="s" state="O"/>
    <connection from="top2C1.140.00" to="C1right1" fromLane="1" toLane="0" via=":C1_2_0" tl="C1" linkIndex="2" dir="l" state="o"/>

    <connection from=":A0_0" to="A0left0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_1" to="A0bottom0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_2" to="A0B0" fromLane="0" toLane="0" via=":A0_12_0" dir="l" state="m"/>
    <connection from=":A0_12" to="A0B0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0_3" to="A0A1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_4" to="A0left0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_5" to="A0bottom0" fromLane="0" toLane="0" via=":A0_13_0" dir="l" state="m"/>
    <connection from=":A0_13" to="A0bottom0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0_6" to="A0B0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_7" to="A0A1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_8" to="A0left0" fromLane="0" toLane="0" via=":A0_14_0" dir="l" state="m"/>
    <connection from=":A0_14" to="A0left0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0_9" to="A0bottom0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_10" to="A0B0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_11" to="A0A1" fromLane="0" toLane="0" via=":A0_15_0" dir="l" state="m"/>
    <connection from=":A0_15" to="A0A1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0A1.140.00_0" to="A0A1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0A1.140.00_0" to="A0A1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":A0B0.140.00_0" to="A0B0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0B0.140.00_0" to="A0B0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":A1_0" to="A1left1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_1" to="A1A0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_2" to="A1B1" fromLane="0" toLane="0" via=":A1_12_0" dir="l" state="m"/>
    <connection from=":A1_12" to="A1B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A1_3" to="A1top0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_4" to="A1left1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_5" to="A1A0" fromLane="0" toLane="0" via=":A1_13_0" dir="l" state="m"/>
    <connection from=":A1_13" to="A1A0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A1_6" to="A1B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_7" to="A1top0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_8" to="A1left1" fromLane="0" toLane="0" via=":A1_14_0" dir="l" state="m"/>
    <connection from=":A1_14" to="A1left1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A1_9" to="A1A0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_10" to="A1B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_11" to="A1top0" fromLane="0" toLane="0" via=":A1_15_0" dir="l" state="m"/>
    <connection from=":A1_15" to="A1top0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A1A0.140.00_0" to="A1A0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1A0.140.00_0" to="A1A0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":A1B1.140.00_0" to="A1B1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1B1.140.00_0" to="A1B1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B0_0" to="B0A0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_1" to="B0bottom1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0_2" to="B0C0" fromLane="0" toLane="0" via=":B0_12_0" dir="l" state="m"/>
    <connection from=":B0_12" to="B0C0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B0_3" to="B0B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_4" to="B0A0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0_5" to="B0bottom1" fromLane="0" toLane="0" via=":B0_13_0" dir="l" state="m"/>
    <connection from=":B0_13" to="B0bottom1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B0_6" to="B0C0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_7" to="B0B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0_8" to="B0A0" fromLane="0" toLane="0" via=":B0_14_0" dir="l" state="m"/>
    <connection from=":B0_14" to="B0A0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B0_9" to="B0bottom1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_10" to="B0C0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0_11" to="B0B1" fromLane="0" toLane="0" via=":B0_15_0" dir="l" state="m"/>
    <connection from=":B0_15" to="B0B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B0A0.140.00_0" to="B0A0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0A0.140.00_0" to="B0A0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B0B1.140.00_0" to="B0B1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0B1.140.00_0" to="B0B1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B0C0.140.00_0" to="B0C0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0C0.140.00_0" to="B0C0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B1_0" to="B1A1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_1" to="B1B0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_2" to="B1C1" fromLane="0" toLane="0" via=":B1_12_0" dir="l" state="m"/>
    <connection from=":B1_12" to="B1C1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_3" to="B1top1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_4" to="B1A1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_5" to="B1B0" fromLane="0" toLane="0" via=":B1_13_0" dir="l" state="m"/>
    <connection from=":B1_13" to="B1B0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_6" to="B1C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_7" to="B1top1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_8" to="B1A1" fromLane="0" toLane="0" via=":B1_14_0" dir="l" state="m"/>
    <connection from=":B1_14" to="B1A1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_9" to="B1B0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_10" to="B1C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_11" to="B1top1" fromLane="0" toLane="0" via=":B1_15_0" dir="l" state="m"/>
    <connection from=":B1_15" to="B1top1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1A1.140.00_0" to="B1A1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1A1.140.00_0" to="B1A1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B1B0.140.00_0" to="B1B0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1B0.140.00_0" to="B1B0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B1C1.140.00_0" to="B1C1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1C1.140.00_0" to="B1C1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":C0_0" to="C0B0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C0_1" to="C0bottom2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_2" to="C0right0" fromLane="0" toLane="0" via=":C0_12_0" dir="l" state="m"/>
    <connection from=":C0_12" to="C0right0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C0_3" to="C0C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C0_4" to="C0B0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_5" to="C0bottom2" fromLane="0" toLane="0" via=":C0_13_0" dir="l" state="m"/>
    <connection from=":C0_13" to="C0bottom2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C0_6" to="C0right0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C0_7" to="C0C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_8" to="C0B0" fromLane="0" toLane="0" via=":C0_14_0" dir="l" state="m"/>
    <connection from=":C0_14" to="C0B0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C0_9" to="C0bottom2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C0_10" to="C0right0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_11" to="C0C1" fromLane="0" toLane="0" via=":C0_15_0" dir="l" state="m"/>
    <connection from=":C0_15" to="C0C1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C0B0.140.00_0" to="C0B0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0B0.140.00_0" to="C0B0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":C0C1.140.00_0" to="C0C1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0C1.140.00_0" to="C0C1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":C1_0" to="C1B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_1" to="C1C0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_2" to="C1right1" fromLane="0" toLane="0" via=":C1_12_0" dir="l" state="m"/>
    <connection from=":C1_12" to="C1right1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_3" to="C1top2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_4" to="C1B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_5" to="C1C0" fromLane="0" toLane="0" via=":C1_13_0" dir="l" state="m"/>
    <connection from=":C1_13" to="C1C0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_6" to="C1right1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_7" to="C1top2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_8" to="C1B1" fromLane="0" toLane="0" via=":C1_14_0" dir="l" state="m"/>
    <connection from=":C1_14" to="C1B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_9" to="C1C0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_10" to="C1right1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_11" to="C1top2" fromLane="0" toLane="0" via=":C1_15_0" dir="l" state="m"/>
    <connection from=":C1_15" to="C1top2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1B1.140.00_0" to="C1B1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1B1.140.00_0" to="C1B1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":C1C0.140.00_0" to="C1C0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1C0.140.00_0" to="C1C0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":bottom0A0.140.00_0" to="bottom0A0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":bottom0A0.140.00_0" to="bottom0A0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":bottom1B0.140.00_0" to="bottom1B0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":bottom1B0.140.00_0" to="bottom1B0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":bottom2C0.140.00_0" to="bottom2C0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":bottom2C0.140.00_0" to="bottom2C0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":left0A0.140.00_0" to="left0A0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":left0A0.140.00_0" to="left0A0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":left1A1.140.00_0" to="left1A1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":left1A1.140.00_0" to="left1A1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":right0C0.140.00_0" to="right0C0.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":right0C0.140.00_0" to="right0C0.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":right1C1.140.00_0" to="right1C1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":right1C1.140.00_0" to="right1C1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":top0A1.140.00_0" to="top0A1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":top0A1.140.00_0" to="top0A1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":top1B1.140.00_0" to="top1B1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":top1B1.140.00_0" to="top1B1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":top2C1.140.00_0" to="top2C1.140.00" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":top2C1.140.00_0" to="top2C1.140.00" fromLane="1" toLane="1" dir="s" state="M"/>

</net>
